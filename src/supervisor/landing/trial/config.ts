import { repositoryOf } from '../../../git/layout.ts';
import { DEFAULT_CHECK_LIMIT_MS } from '../../../model/goal.ts';
import type { LandPreview } from '../../../model/landing.ts';
import { entryFor } from '../../profiles/repository-entry.ts';
import type { LiveSession } from '../../runtime/live-session.ts';

export interface LandingConfig {
  checks: string[];
  limitMs: number;
  /** False runs the checks with the person's rights, although the session has a sandbox. */
  sandbox: boolean;
  /** Patterns of what the set-up depends on, besides the usual files. Without them, Reeve watches what it reads. */
  setupInputs: string[] | undefined;
  defaults: LandPreview['defaults'];
}

/** The root of the main checkout of the session's repository. */
export function repositoryFor({ record: { session } }: LiveSession): string {
  return repositoryOf(session.worktree?.source ?? session.cwd);
}

/** From the person's own config alone. Throws while that is broken. */
export function landingConfigOf(live: LiveSession): LandingConfig {
  const { in: repositories, ...common } = live.services.catalog.landing();
  const keys = {
    ...common,
    ...entryFor(
      repositories,
      live.record.session.worktree?.source ?? repositoryFor(live),
      live.environment(),
    ),
  };
  return {
    checks: keys.checks ?? [],
    limitMs: keys.check_timeout ?? DEFAULT_CHECK_LIMIT_MS,
    sandbox: keys.sandbox ?? true,
    setupInputs: keys.setup_inputs,
    defaults: { squash: keys.squash, pullRequest: keys.pr, handBack: keys.hand_back },
  };
}
