import { ELISION, type Item } from '../model/item.ts';
import type { PastTurn } from '../model/past-turn.ts';
import type { Session } from '../model/session.ts';
import type { TranscriptId } from '../model/transcript.ts';
import type { Source } from './source.ts';

/** Every item, each with its whole text. */
export async function readTranscript(source: Source, transcript: TranscriptId): Promise<Item[]> {
  const slices: Item[][] = [];
  for (let hasOlder = true; hasOlder; ) {
    const slice = await source.call('transcript/page', { ...transcript, before: slices[0]?.[0]?.seq });
    slices.unshift(await Promise.all(slice.items.map((item) => whole(source, item))));
    hasOlder = slice.hasOlder;
  }
  return slices.flat();
}

async function whole(source: Source, item: Item): Promise<Item> {
  const wasCut = JSON.stringify(item).includes(ELISION.trim());
  return wasCut ? source.call('item/read', { session: item.session, seq: item.seq }) : item;
}

/** An older supervisor gives no `turnsRevision`, and is not asked. */
export async function readTurns(source: Source, { id, turnsRevision }: Session): Promise<PastTurn[]> {
  return turnsRevision === undefined ? [] : source.call('turn/list', { session: id });
}
