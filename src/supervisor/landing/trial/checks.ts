/** Which commands a session's work must pass in order to land. */
import { relative } from 'node:path';
import { checksOf } from '../../../model/goal.ts';
import type { LandCheck } from '../../../model/landing.ts';
import { refuse } from '../../../model/problem.ts';
import { parses } from '../../../system/shell-syntax.ts';
import { hasSandbox } from '../../runtime/confined.ts';
import type { LiveSession } from '../../runtime/live-session.ts';
import { landingConfigOf } from './config.ts';

export interface TrialCheck extends LandCheck {
  /** Where it runs, from the root of the tree. */
  folder: string;
  limitMs: number;
  sandboxed: boolean;
}

/** The call's, the repository's and the goal's, each once. Throws for one that could never run, and for a broken config. */
export function checksFor(live: LiveSession, ofCall: string[] = []): TrialCheck[] {
  const { session } = live.record;
  const { goal, worktree, cwd } = session;
  const config = landingConfigOf(live);
  const folder = worktree ? relative(worktree.path, cwd) : '';
  const usual = {
    limitMs: config.limitMs,
    sandboxed: config.sandbox && (hasSandbox(session) || Boolean(goal?.sandboxed)),
  };
  // A child's checks are an agent's text, which the person's config never frees.
  const confines = config.sandbox || session.parent !== undefined;
  const ofGoal = goal && { limitMs: goal.checkLimitMs, sandboxed: confines && goal.sandboxed };
  const all: TrialCheck[] = [
    ...ofCall.map((command) => ({ command, from: 'call' as const, folder, ...usual })),
    ...config.checks.map((command) => ({ command, from: 'repository' as const, folder: '', ...usual })),
    ...checksOf(goal ?? {}).map((command) => ({
      command,
      from: 'goal' as const,
      folder,
      ...usual,
      ...ofGoal,
    })),
  ];
  const distinct = new Map<string, TrialCheck>();
  for (const check of all) {
    const command = check.command.trim();
    if (command === '') refuse('check', 'this is empty. Give a command, as in "npm test".');
    if (!parses(command))
      refuse('check', `\`${command}\` does not parse as a shell command. Check its quotes.`);
    const key = `${check.folder}\0${command}`;
    const first = distinct.get(key) ?? check;
    // What the person has allowed a command in one place holds for its single run.
    const limitMs = Math.max(first.limitMs, check.limitMs);
    distinct.set(key, { ...first, command, limitMs, sandboxed: first.sandboxed && check.sandboxed });
  }
  return [...distinct.values()];
}

/** Their part of a `LandPreview`. */
export function previewChecks(checks: TrialCheck[]): { checks: LandCheck[]; sandboxed: boolean } {
  return {
    checks: checks.map(({ command, from }) => ({ command, from })),
    sandboxed: checks.every(({ sandboxed }) => sandboxed),
  };
}
