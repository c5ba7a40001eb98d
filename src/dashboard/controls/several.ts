/** One key for several sessions: which of them it applies to, a call for each, and one notice for all. */

import type { Source } from '../../api/source.ts';
import { plural } from '../../model/format.ts';
import { hostOf } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { describeError } from '../../model/problem.ts';
import type { Answer } from '../confirm/confirm-page.ts';
import { type Change, type Effect, notify } from '../core/change.ts';
import type { Scene } from '../core/scene.ts';
import { whyAway } from '../machines/machines.ts';

const NAMES_SHOWN = 3;

/** One thing to do to several sessions. */
export interface Batch {
  answer: Answer;
  /** Starts the question. */
  verb: string;
  obstacle(record: SessionRecord): string | null;
  consequence(record: SessionRecord): string;
  /** Each call starts only once the one before it is done. */
  inTurn?: true;
  /** Gives what the person must be told of this session, if anything. */
  call(source: Source, record: SessionRecord): Promise<string | undefined>;
  /** For those whose call went through: what to say, and what else changes. */
  done(scene: Scene, records: SessionRecord[]): Change & { text: string };
}

/** Enough of a batch where nothing is asked first. */
export type BatchCalls = Omit<Batch, 'answer' | 'verb' | 'consequence'>;

/** What there is to say of one session. */
interface Remark {
  name: string;
  text: string;
}

export function sortOut(
  scene: Scene,
  records: readonly SessionRecord[],
  { obstacle }: BatchCalls,
): { fit: SessionRecord[]; leftOut: Remark[] } {
  const judged = records.map((record) => ({
    record,
    text: whyAway(scene, hostOf(record.session.id)) ?? obstacle(record),
  }));
  return {
    fit: judged.filter(({ text }) => text === null).map(({ record }) => record),
    leftOut: judged.flatMap(({ record, text }) => (text === null ? [] : { name: record.session.name, text })),
  };
}

/** Sessions with the same remark share it, and one that starts with its session's name is not named twice. */
export function describeRemarks(remarks: readonly Remark[]): string[] {
  return [...new Set(remarks.map(({ text }) => text))].map((text) => {
    const names = remarks.filter((remark) => remark.text === text).map(({ name }) => name);
    if (names.length > 1) return `${names.join(', ')}: ${text.replace(/^It /, 'Each ')}`;
    return text.startsWith(`${names[0]} `) ? text : `${names[0]}: ${text}`;
  });
}

/** `Stopped cart, search.` */
export function saying(verb: string): Batch['done'] {
  return (_, records) => ({ text: `${verb} ${nameSessions(records)}.` });
}

export function nameSessions(records: readonly SessionRecord[]): string {
  return records.length > NAMES_SHOWN
    ? plural(records.length, 'session')
    : records.map(({ session }) => session.name).join(', ');
}

/** One failure holds up no other session. */
export function carryOut(scene: Scene, records: readonly SessionRecord[], batch: BatchCalls): Effect {
  const { fit, leftOut } = sortOut(scene, records, batch);
  return async ({ source }) => {
    const started: Promise<{ record: SessionRecord; isDone: boolean; text: string | undefined }>[] = [];
    for (const record of fit) {
      if (batch.inTurn) await started.at(-1);
      started.push(
        batch.call(source, record).then(
          (text) => ({ record, isDone: true, text }),
          (error: unknown) => ({ record, isDone: false, text: describeError(error) }),
        ),
      );
    }
    const outcomes = await Promise.all(started);
    const passed = outcomes.filter(({ isDone }) => isDone).map(({ record }) => record);
    const troubles = outcomes.flatMap(({ record, text }) =>
      text ? { name: record.session.name, text } : [],
    );
    // The confirmation has said why.
    const skipped = leftOut.length > 0 ? [`Left out: ${leftOut.map(({ name }) => name).join(', ')}.`] : [];
    const remarks = [...describeRemarks(troubles), ...skipped];
    return (later) => {
      const { text, ...change } = passed.length > 0 ? batch.done(later, passed) : { text: '' };
      const tone = troubles.length > 0 ? 'failed' : leftOut.length > 0 ? 'ignored' : 'done';
      return { ...change, ...notify(tone, [text, ...remarks].join(' ').trim()) };
    };
  };
}
