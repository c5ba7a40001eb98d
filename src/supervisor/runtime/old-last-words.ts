/** Version 0.1.0 kept "Done" and the first line of a turn's answer, and did not look for a question. */
import { lastWordsOf } from '../../model/last-words.ts';
import type { FullRecord } from '../../model/run.ts';
import type { Items } from '../../store/items.ts';

/** A few notices may follow an answer. */
const LATEST_ITEMS = 5;

/** Gives a session that it stored the words that one of this version would have. */
export function withLastWords(record: FullRecord, items: Items): FullRecord {
  const { id, lastTurn, activity } = record.session;
  if (!lastTurn || !activity.startsWith('Done: ')) return record;
  const answer = items
    .latest(id, LATEST_ITEMS)
    .findLast(({ kind, subagent }) => kind === 'text' && !subagent);
  if (!answer) return record;
  const words = lastWordsOf(answer.text);
  const fields = { activity: words.activity, lastTurn: { ...lastTurn, endsInQuestion: words.isQuestion } };
  return { ...record, session: { ...record.session, ...fields } };
}
