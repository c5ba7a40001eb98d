/** Only a session at rest is archived, so that archiving never hides or ends any work. */
import { AGENT_WORK, busyWith, MESSAGES_UNDER_WAY } from './busy.ts';
import { plural } from './format.ts';
import { isPursued } from './goal.ts';
import type { SessionRecord } from './overview.ts';

/** What it has going on, as words to follow its name, and what would end that. Null for a session at rest. */
function whyNotAtRest(record: SessionRecord): string | null {
  const { state, goal, elsewhere } = record.session;
  if (busyWith(record, 'request')) return 'waits for your answer. Answer it or stop it first.';
  if (goal && isPursued(goal)) return 'has a goal. Pause or clear that, or stop the session.';
  if (state === 'starting' || busyWith(record, ...AGENT_WORK, 'set-up'))
    return 'is still at work. Wait for it, or interrupt it.';
  if (busyWith(record, 'review')) return 'is being reviewed. Wait for that, or interrupt it.';
  if (busyWith(record, 'children')) return 'has children at work. Wait for them, or stop it.';
  if (busyWith(record, 'landing')) return 'is being landed. Wait for that, or cancel it.';
  // Reeve learns what it does there only afterwards.
  if (elsewhere?.how === 'process') return `runs in ${elsewhere.where}. End it there first.`;
  if (busyWith(record, 'background')) return 'has work in the background. Stop that first.';
  if (busyWith(record, 'person-command')) return 'runs a command of yours. Wait for it, or stop that.';
  if (busyWith(record, 'limit-reset')) return 'goes on when its usage limit resets. Stop it first.';
  if (
    state !== 'stopped' &&
    state !== 'failed' &&
    busyWith(record, ...MESSAGES_UNDER_WAY, 'queued-compaction')
  )
    return 'is about to work. Wait for it, or stop it.';
  return null;
}

export function whyNotArchivable(record: SessionRecord): string | null {
  const why = whyNotAtRest(record);
  return why && `${record.session.name} ${why}`;
}

/** A sentence to follow the news that these were archived, or else nothing. */
export function describeUndelivered(records: readonly SessionRecord[]): string {
  const count = records.flatMap(({ outbox }) => outbox).length;
  return count > 0 ? ` ${plural(count, 'undelivered message')} went along.` : '';
}
