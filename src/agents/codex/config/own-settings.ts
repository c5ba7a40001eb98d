/** What Codex's config files give a thread, for before there is one. */
import type { Approvals, Settings } from '../../../model/session.ts';
import type { Environment } from '../../../system/environment.ts';
import { confinementOf } from './confinement.ts';
import { readOwnConfig } from './home.ts';
import { narrow } from './narrowing.ts';
import { configIn, placesOf } from './repository.ts';
import { merge, textAt } from './tables.ts';

const APPROVALS = new Map<unknown, Approvals>([
  ['untrusted', 'strict'],
  ['never', 'never'],
]);

export function ownSettings(cwd: string, environment: Environment): Settings {
  const own = readOwnConfig(environment);
  const layers = placesOf(cwd, own, environment).folders.map(configIn);
  const { kept } = narrow(own, layers, true);
  const config = merge(own, kept);
  const { access } = confinementOf(own, kept, layers, {});
  return {
    model: textAt(config, 'model') || undefined,
    effort: textAt(config, 'model_reasoning_effort') || undefined,
    access: access === 'workspace' ? undefined : access,
    approvals: APPROVALS.get(config.approval_policy),
  };
}
