import type { Command } from 'commander';
import { parseDuration } from '../../config/duration.ts';
import type { Goal } from '../../model/goal.ts';
import { waitsForPerson } from '../../model/message.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { revealLine } from '../../terminal/clean.ts';
import { define, printing, withSession } from '../command.ts';
import { sessionJson } from '../json.ts';
import { EXIT, type Outcome } from '../output.ts';
import { recordOf, until } from '../until.ts';

/** Node fires a timer that is set any later at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function addWait(program: Command): void {
  define(program, {
    usage: 'wait <session>',
    summary: 'wait until it is done (exit 0), failed or stopped (1), or needs a person (3)',
    example: 'reeve wait fix-login --timeout 10m',
  })
    .option('--timeout <duration>', 'give up after this long, with exit code 4', parseDuration)
    .action(printing(wait));
}

function wait(name: string, { timeout }: { timeout?: number }): Promise<Outcome> {
  return withSession(name, async (source, { session: { id } }) => {
    const limit = timeout === undefined ? undefined : Math.min(timeout, LONGEST_TIMER_MS);
    const record = (await until(source, id, (now) => verdictOn(now) !== null, limit)) ?? recordOf(source, id);
    const [exitCode, verdict] = verdictOn(record) ?? [EXIT.timedOut, `is still ${record.session.state}.`];
    return { json: sessionJson(record.session), text: `${record.session.name} ${verdict}`, exitCode };
  });
}

/** Null while there is more to wait for. */
export function verdictOn({ session, outbox, requests: [request] }: SessionRecord): [number, string] | null {
  const { id, state, link, failure, goal, turn, watch } = session;
  const isLatest = ({ endedAt }: Goal) => (endedAt ?? 0) >= (session.lastTurn?.startedAt ?? 0);
  // A turn whose stop was not confirmed may never end.
  if (turn && failure) return [EXIT.failed, `failed. ${failure}`];
  if (link === 'opening' || state === 'starting' || state === 'working') return null;
  if (request) return [EXIT.needsPerson, `${revealLine(request.summary)} (request ${request.id})`];
  if (watch?.limit?.resumes && goal?.state !== 'paused') return null;
  if (state === 'failed') return [EXIT.failed, `failed. ${failure}`];
  if (state === 'stopped') return [EXIT.failed, `was stopped. \`reeve resume ${id}\` starts it again.`];
  if (goal?.state === 'exhausted' && isLatest(goal))
    return [EXIT.failed, `did not meet its goal. ${goal.reason}`];
  if (goal?.state === 'paused') return [EXIT.needsPerson, `has a paused goal. ${goal.reason}`];
  if (goal?.state === 'needs-you') return [EXIT.needsPerson, `needs you for its goal. ${goal.reason}`];
  if (outbox.some(waitsForPerson)) {
    return [EXIT.needsPerson, `has messages that wait for you. \`reeve queue ls ${id}\` lists them.`];
  }
  return [EXIT.done, goal && isLatest(goal) ? `is idle, and its goal is ${goal.state}.` : 'is idle.'];
}
