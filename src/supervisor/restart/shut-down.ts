/** The three ways in which a supervisor ends in order. */
import { busyWith } from '../../model/busy.ts';
import { endsWithSupervisor } from '../../model/restart.ts';
import { waitAtMost } from '../../system/clock.ts';
import { backlogsOf } from '../backlog/backlogs.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { closed } from '../step/link.ts';
import { pauseForNextSupervisor, pauseForStop } from './policy/paused-work.ts';

const AGENTS_WAIT_MS = 8000;

/** `stop` is the person's, `signal` the system's. After `restart`, the next supervisor joins the agents that last. */
export type Shutdown = 'stop' | 'signal' | 'restart';

/** Begins the shutdown before it returns. The clients are still there when it resolves. */
export type End = (how: Shutdown) => Promise<void>;

/**
 * The sessions' work is paused before this first yields, as at a reboot their agents are ending too. Resolves once
 * the agents have confirmed or have had their time, and nothing more is recorded.
 */
export async function shutDown(supervisor: Supervisor, how: Shutdown): Promise<void> {
  supervisor.phase = 'ending';
  backlogsOf(supervisor).shutDown(how === 'stop');
  const paused = new Set<Runner>();
  const deadline = supervisor.options.clock.now() + AGENTS_WAIT_MS;
  const unpaused = () => supervisor.runners.awake().filter((runner) => !paused.has(runner));
  const isEnded = ({ record }: Runner) => how !== 'restart' || endsWithSupervisor(record);

  // A call that is under way may yet make a session.
  do {
    for (const runner of unpaused()) {
      paused.add(runner);
      if (isEnded(runner)) runner.applyInTurn(how === 'stop' ? pauseForStop : pauseForNextSupervisor);
    }
    const ends = [...paused].map(async (runner) => {
      await runner.effectsDoneOrSuspended();
      await runner.until((record) => !busyWith(record, 'checkpoint'));
      if (runner.record.run?.ending) await runner.runClosed();
    });
    const { clock } = supervisor.options;
    await waitAtMost(
      clock,
      deadline - clock.now(),
      Promise.allSettled([...ends, supervisor.queues.allDone()]),
    );
  } while (unpaused().length > 0);

  for (const runner of paused) {
    if (isEnded(runner)) runner.applyInTurn(closed);
    // Such a call may also have brought new work to one that was paused already.
    if (how === 'stop') runner.applyInTurn(pauseForStop);
    runner.retire();
  }
  supervisor.transcripts.flush();
}
