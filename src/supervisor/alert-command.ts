import { homedir } from 'node:os';
import { execa } from 'execa';
import type { Config } from '../config/schema.ts';
import type { Alert } from '../model/alert.ts';
import { describeError } from '../model/problem.ts';
import type { Session } from '../model/session.ts';
import { expandHome } from '../system/environment.ts';
import type { Log } from '../system/log.ts';
import { cleanLine, revealLine } from '../terminal/clean.ts';

const TIME_LIMIT_MS = 30_000;
const MOST_WAITING = 100;

type Place = Pick<Session, 'agent' | 'cwd'>;

/** Runs the person's command for each alert, one at a time, whether or not a dashboard is open. */
export function alertCommand(config: () => Config, log: Log): (alert: Alert, session: Place) => void {
  let queue = Promise.resolve();
  let waiting = 0;

  async function run(
    { event, outcome, session, name, text, request }: Alert,
    { agent, cwd }: Place,
  ): Promise<void> {
    const [program, ...args] = config().alerts.command ?? [];
    if (!program) return;
    // Its text is likely to end up in a terminal or a notification.
    const shown = request ? revealLine(text) : cleanLine(text);
    await execa(expandHome(program, process.env), args, {
      input: `${JSON.stringify({ event, outcome, session, name: cleanLine(name), agent, cwd, text: shown, request })}\n`,
      cwd: homedir(),
      stdout: 'ignore',
      stderr: 'inherit',
      timeout: TIME_LIMIT_MS,
      killSignal: 'SIGKILL',
    });
  }

  return (alert, session) => {
    if (waiting >= MOST_WAITING)
      return log(`alerts.command is ${MOST_WAITING} alerts behind, so one was dropped`);
    waiting += 1;
    queue = queue
      .then(() => run(alert, session))
      .catch((error) => log(`alerts.command: ${describeError(error)}`))
      .finally(() => {
        waiting -= 1;
      });
  };
}
