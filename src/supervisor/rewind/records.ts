import type { RewindRecord } from '../../model/rewind-record.ts';
import type { Untold } from '../../model/untold.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { mayHaveArrived } from '../untold/policy.ts';

/** Those that have happened, oldest first. */
export function pastRewinds({ record: { session }, services }: LiveSession): RewindRecord[] {
  return services.store.rewinds.of(session.id).filter(({ number }) => number <= (session.rewinds ?? 0));
}

export function saveRewind({ record, services: { store } }: LiveSession, rewind: RewindRecord): void {
  store.transaction('power-loss', () => store.rewinds.save(record.session.id, rewind));
}

/** Of the item that stands for it in the transcript. */
export function noticeId(number: number): string {
  return `rewind:${number}`;
}

export function failureId({ number, at }: RewindRecord): string {
  return `rewind-failed:${number}:${at}`;
}

/** Those of them that the agent cannot have heard. */
export function stillUntold({ record: { session, outbox } }: LiveSession, reports: Untold[]): Untold[] {
  const unheard = (session.untold ?? []).filter(({ message }) => !mayHaveArrived(outbox, message));
  return reports.filter(({ item }) => unheard.some((each) => each.item === item));
}
