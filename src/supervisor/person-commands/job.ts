/** Runs a command of the person's. It is the one job that must not be repeated, so a new supervisor only ends it. */
import { elide } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { describeError } from '../../model/problem.ts';
import { findExecutable } from '../../system/environment.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import { runCommand, shellLaunch } from '../runtime/run-command.ts';
import { recount } from '../work/changes.ts';
import { type CommandItem, endCommand } from './reducers.ts';

const LONG_OUTPUT_MS = 500;
const LOST = 'The supervisor ended while your command ran. It was cut off, and is not run again.';

/** By id, those that this very process was asked for and has yet to start. */
const unstarted = new Map<string, CommandItem>();

/** Lets the command run once, if `record` puts it on record. */
export function allowingStart(item: CommandItem, record: () => void): void {
  unstarted.set(item.id, item);
  try {
    record();
  } finally {
    unstarted.delete(item.id);
  }
}

export const personCommand = defineJob('person-command', ({ session: { untold = [] } }) =>
  untold
    .filter(({ isRunning }) => isRunning)
    .map(({ item: id }) => ({
      key: id,
      start(job) {
        const item = unstarted.get(id);
        if (item) return run(job, item);
        return job.apply((step) => {
          endCommand(step, id, {});
          step.notice('warning', LOST);
        });
      },
      failed: (step, error) =>
        endCommand(step, id, { status: 'failed', output: `Reeve could not run it: ${describeError(error)}` }),
    })),
);

async function run(job: Job, item: CommandItem): Promise<void> {
  const { live, signal } = job;
  const { clock, transcripts } = live.services;
  const { id: session, cwd } = live.record.session;
  const environment = live.environment();
  const shell = findExecutable(environment.SHELL ?? '', environment) ?? undefined;
  const launch = { ...shellLaunch(item.text, cwd, environment, shell), byPerson: true };
  const startedAt = clock.now();
  let output = '';
  let length = 0;
  let isShowingDue = false;

  function onOutput(text: string): void {
    length += text.length;
    const fits = length <= LIMITS.commandOutputLength;
    output = elide(output + text, LIMITS.commandOutputLength);
    if (fits) transcripts.append(session, item.id, text);
    if (fits || isShowingDue) return;
    // Past the limit, its head and its latest tail replace the item now and then.
    isShowingDue = true;
    job.at(clock.now() + LONG_OUTPUT_MS, () => {
      isShowingDue = false;
      job.apply((step) => step.items.push({ ...item, output }));
    });
  }

  const exitCode = await runCommand({ key: item.id, launch, limitMs: null, signal, onOutput }, live.services);
  if (signal.aborted) return;
  const status = exitCode === 0 ? 'done' : 'failed';
  const durationMs = clock.now() - startedAt;
  job.apply((step) => endCommand(step, item.id, { status, output, exitCode, durationMs }));
  void recount(live);
}
