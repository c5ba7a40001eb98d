/** Runs a goal's checks: one after the other, each with a time limit, and leaving no process behind. */
import { once } from 'node:events';
import { relative } from 'node:path';
import { gitIn } from '../../git/git.ts';
import { digestTree } from '../../git/tree-digest.ts';
import type { GoalEvent } from '../../goals/decide.ts';
import { changedPin } from '../../grants/pins.ts';
import type { CriterionResult, Goal } from '../../model/goal.ts';
import { elide } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { modeFrom } from '../../model/session.ts';
import { type Environment, findExecutable } from '../../system/environment.ts';
import { type Launch, outputOf } from '../../system/processes.ts';
import type { Attended, RunnerDependencies } from '../attendant.ts';
import { directoryFault } from '../directories.ts';
import { environmentFor } from '../environments.ts';

/** Printed before the check begins, to tell a check that failed from a sandbox that did. */
const BEGUN = '+';

export function shellIn(environment: Environment): string {
  return findExecutable('bash', environment) ?? '/bin/sh';
}

export async function runChecks(
  goal: Goal,
  attended: Attended,
  deps: RunnerDependencies,
  signal: AbortSignal,
): Promise<GoalEvent> {
  const { id, cwd } = attended.record.session;
  const fault = directoryFault(cwd);
  if (fault) throw new Error(fault);
  const digest = () => digestTree(gitIn(cwd, attended.clientEnvironment), cwd);
  const treeBefore = await digest();
  const results: CriterionResult[] = [];
  for (const [criterion, { type, text }] of goal.criteria.entries()) {
    if (type !== 'check') continue;
    signal.throwIfAborted();
    const pin = changedPin(goal);
    if (pin) {
      const reason = `The pinned file ${relative(cwd, pin)} has changed, so no check was run. Read it. Resuming the goal accepts it as it is.`;
      return { type: 'blocked', reason };
    }
    const check = {
      key: `check-${id}`,
      launch: launchFor(text, goal, attended, deps),
      limitMs: goal.checkLimitMs,
    };
    const { exitCode, output } = await runCheck(check, deps, signal);
    results.push({ criterion, passed: exitCode === 0, exitCode, evidence: output, at: deps.clock.now() });
  }
  return {
    type: 'checked',
    results,
    treeBefore,
    treeAfter: results.length > 0 ? await digest() : treeBefore,
  };
}

function launchFor(command: string, goal: Goal, attended: Attended, { roster }: RunnerDependencies): Launch {
  const { session } = attended.record;
  const { agent, profile } = roster.lineupOf(session);
  const environment = environmentFor(session, agent, attended.clientEnvironment);
  const args = ['-c', `printf ${BEGUN}; exec "$0" -c "$1" 2>&1 </dev/null`, shellIn(environment), command];
  const launch = { executable: '/bin/sh', args, environment, cwd: session.cwd };
  if (!goal.sandboxed) return launch;
  if (!agent.inSandbox) throw new Error(`${agent.name} no longer offers a sandbox`);
  const mode = session.mode ?? modeFrom(session.settings, '');
  // The person was promised a sandbox, whatever the session has been given since.
  const access = mode.access === 'full' ? 'workspace' : mode.access;
  return agent.inSandbox(launch, { ...mode, access }, { environment, executable: profile.executable });
}

async function runCheck(
  { key, launch, limitMs }: { key: string; launch: Launch; limitMs: number },
  { processes, clock }: RunnerDependencies,
  signal: AbortSignal,
): Promise<{ exitCode: number | null; output: string }> {
  await processes.end(key);
  signal.throwIfAborted();
  const { owned, child } = processes.startPiped(key, launch);
  if (!owned) throw new Error((await child).shortMessage);
  let output = '';
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    output = elide(output + text, LIMITS.evidenceLength);
  });

  const timeUp = new AbortController();
  const cancel = clock.after(limitMs, () => timeUp.abort());
  await once(child, 'exit', { signal: AbortSignal.any([signal, timeUp.signal]) }).catch(() => {});
  cancel();
  // What it left running would otherwise keep its output open.
  await processes.end(key);
  const { exitCode = 128 } = await child;
  if (timeUp.signal.aborted) return { exitCode: null, output: output.slice(BEGUN.length) };
  if (!output.startsWith(BEGUN))
    throw new Error(`the sandbox did not start (${outputOf(owned).trim().slice(-300)})`);
  return { exitCode, output: output.slice(BEGUN.length) };
}
