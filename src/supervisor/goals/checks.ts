/** Runs a goal's checks: one after the other, each with a time limit, and leaving no process behind. */

import { relative } from 'node:path';
import { digestTree } from '../../git/tree-digest.ts';
import { type CriterionResult, checksOf, type Goal } from '../../model/goal.ts';
import { elide } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { confined } from '../runtime/confined.ts';
import { directoryFault } from '../runtime/directories.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { changedPin } from '../runtime/pins.ts';
import { runCommand, shellLaunch } from '../runtime/run-command.ts';
import { whyCheckIsForbidden } from './child-checks.ts';
import { checkCommands } from './commands.ts';
import { contentOf } from './freshness.ts';
import type { GoalEvent } from './policy/decide.ts';

/** What could not be done when the goal was set, because its worktree was still being set up. */
export async function prepareChecks(goal: Goal, live: LiveSession): Promise<GoalEvent> {
  await checkCommands(checksOf(goal), live.record.session, live.environment());
  return { type: 'prepared', tree: await digestTree(live.checkout()) };
}

export async function runChecks(goal: Goal, live: LiveSession, signal: AbortSignal): Promise<GoalEvent> {
  const { id, cwd } = live.record.session;
  const fault = directoryFault(live.record.session);
  if (fault) throw new Error(fault);
  const digest = () => digestTree(live.checkout());
  const treeBefore = await digest();
  const results: CriterionResult[] = [];
  for (const [criterion, { type, text }] of goal.criteria.entries()) {
    if (type !== 'check') continue;
    signal.throwIfAborted();
    const pin = changedPin(goal);
    if (pin) {
      const reason = `The pinned file ${relative(cwd, pin)} has changed, so no check was run. Read it. Resuming the goal accepts it as it is.`;
      return { type: 'blocked', reason, pin };
    }
    const { parent, settings } = live.record.session;
    const forbidden = parent && whyCheckIsForbidden(text, { ...settings, sandboxed: goal.sandboxed }, live);
    if (forbidden) throw new Error(`\`${text}\` may not run for a child, as ${forbidden}`);
    const launch = shellLaunch(text, cwd, live.environment());
    let output = '';
    const exitCode = await runCommand(
      {
        key: `check-${id}`,
        launch: goal.sandboxed ? confined(launch, live) : launch,
        limitMs: goal.checkLimitMs,
        signal,
        onOutput(more) {
          output = elide(output + more, LIMITS.evidenceLength);
        },
      },
      live.services,
    );
    results.push({
      criterion,
      passed: exitCode === 0,
      exitCode,
      evidence: output,
      at: live.services.clock.now(),
    });
  }
  const mayBeVerified = goal.criteria.length > 0 && results.every(({ passed }) => passed);
  return {
    type: 'checked',
    results,
    treeBefore,
    treeAfter: results.length > 0 ? await digest() : treeBefore,
    content: mayBeVerified ? await contentOf(live) : undefined,
  };
}
