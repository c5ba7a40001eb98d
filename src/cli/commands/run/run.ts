/** The client's side of a run. The supervisor does the work, so this may be killed at any time. */

import { constants } from 'node:os';
import { CutOff } from '../../../api/connection.ts';
import type { Result } from '../../../api/methods.ts';
import type { Source } from '../../../api/source.ts';
import { receiptJson } from '../../../client/json.ts';
import { checksOf, UNSANDBOXED_CHECKS } from '../../../model/goal.ts';
import { Problem } from '../../../model/problem.ts';
import type { RunReceipt, Task } from '../../../model/run.ts';
import { cleanKeepingTabs } from '../../../terminal/clean.ts';
import { withSupervisor } from '../../core/machine.ts';
import { EXIT, printJson } from '../../core/output.ts';
import { requestText } from '../../core/request-text.ts';
import { showProgress, tell } from './progress.ts';
import { usageText } from './receipt.ts';

type Format = 'text' | 'json' | 'stream';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const RECONNECTS = 5;

const EXIT_CODES: Record<RunReceipt['state'], number> = {
  done: EXIT.done,
  failed: EXIT.failed,
  interrupted: EXIT.failed,
  running: EXIT.failed,
  'needs-you': EXIT.needsPerson,
  'timed-out': EXIT.timedOut,
};

const OPENINGS: Record<Result<'run/start'>['how'], string> = {
  started: 'started',
  joined: 'is under way already',
  resumed: 'goes on where it ended',
  done: 'was done already, so nothing is sent',
};

export function runTask(task: Task, format: Format): Promise<void> {
  // The run goes on without a reader of its progress.
  process.stderr.on('error', () => {});
  return withSupervisor(async (source) => {
    const since = Date.now();
    const starting = source.call('run/start', task);
    let signalCode: number | undefined;
    for (const signal of SIGNALS) {
      process.on(signal, () => {
        if (signalCode) process.exit(signalCode);
        signalCode = 128 + constants.signals[signal];
        tell('Interrupting. Ctrl+C again leaves without waiting for the agent.');
        // Whatever fails here fails the start or the wait as well.
        starting.then(() => source.call('run/interrupt', { run: task.id })).catch(() => {});
      });
    }

    const started = await starting.catch(refusedAsUsage);
    announce(task, started, format);
    showProgress(source, started.session, { since, stream: format === 'stream', wait: task.wait });
    const receipt = await untilEnded(source, task.id);
    const exitCode = (receipt.state === 'interrupted' && signalCode) || EXIT_CODES[receipt.state];
    report(receipt, exitCode, format);
    process.exitCode = exitCode;
  });
}

/** A directory or an agent that is not there is the caller's mistake too, and leaves no receipt. */
function refusedAsUsage(error: unknown): never {
  throw error instanceof Problem && error.code === 'not-found' ? new Problem('usage', error.message) : error;
}

function announce(
  { id, goal: draft }: Task,
  { session, how, goal }: Result<'run/start'>,
  format: Format,
): void {
  if (format === 'stream') printJson({ type: 'run', id, session, how });
  else tell(`Run ${id} ${OPENINGS[how]} (session ${session}).`);
  if (!goal || goal.sandboxed || !draft || checksOf(draft).length === 0) return;
  tell(UNSANDBOXED_CHECKS);
  const unpinned = goal.proposedPins.filter((pin) => !draft.pins?.includes(pin));
  if (unpinned.length > 0) tell(`Worth pinning, with pin under [goal]: ${unpinned.join(', ')}`);
}

/** A supervisor that was killed is started again, and takes the run up. */
async function untilEnded(source: Source, run: string): Promise<RunReceipt> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await source.call('run/wait', { run });
    } catch (error) {
      if (error instanceof CutOff && attempt < RECONNECTS) continue;
      if (error instanceof Problem && error.code === 'unreachable')
        tell(
          `Run ${run} has not ended. It goes on under the next supervisor, and --id ${run} waits for it again.`,
        );
      tell(`\`reeve receipt ${run}\` shows what was done.`);
      throw error;
    }
  }
}

function report(receipt: RunReceipt, exitCode: number, format: Format): void {
  const { id, state, reason, request, answer, structured } = receipt;
  const result = { ...receiptJson(receipt), exitCode };
  if (state === 'done') tell(`Run ${id} is done: ${usageText(receipt)}.`);
  else tell(`reeve: Run ${id} ended (${state}). ${request ? 'No grant covers this request:' : reason}`);
  if (request) {
    // Its last line has the commands that would have decided it.
    tell(requestText(request, receipt.sessionName).replace(/\n.*$/, ''));
    tell(`To go on, run it again with --id ${id}, and with --wait or a grant for this.`);
  } else if (state !== 'done') {
    tell(`\`reeve receipt ${id}\` shows what was done. With --id ${id}, a new attempt repeats none of it.`);
  }

  if (format !== 'text') printJson(format === 'stream' ? { type: 'result', ...result } : result);
  else if (answer !== undefined && structured) printJson(result.output);
  else if (answer) process.stdout.write(`${cleanKeepingTabs(answer).replace(/\n$/, '')}\n`);
}
