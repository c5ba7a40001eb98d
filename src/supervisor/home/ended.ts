import { Problem } from '../../model/problem.ts';
import { sleep, systemClock } from '../../system/clock.ts';
import { isRunning, type ProcessIdentity } from '../../system/process-table.ts';

const WAIT_MS = 30_000;

/** For a supervisor that has been told to end. */
export async function untilEnded(supervisor: ProcessIdentity | undefined): Promise<void> {
  const deadline = systemClock.now() + WAIT_MS;
  while (supervisor && isRunning(supervisor)) {
    if (systemClock.now() > deadline) {
      throw new Problem(
        'failed',
        `The supervisor did not stop. Run \`kill -9 ${supervisor.pid}\`, then this command again.`,
      );
    }
    await sleep(systemClock, 20);
  }
}
