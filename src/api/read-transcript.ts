import { ELISION, type Item } from '../model/item.ts';
import type { TranscriptId } from '../model/transcript.ts';
import type { Source } from './source.ts';

/** Every item, each with its whole text. */
export async function readTranscript(source: Source, transcript: TranscriptId): Promise<Item[]> {
  const pages: Item[][] = [];
  for (let hasOlder = true; hasOlder; ) {
    const page = await source.call('transcript/page', { ...transcript, before: pages[0]?.[0]?.seq });
    pages.unshift(await Promise.all(page.items.map((item) => whole(source, item))));
    hasOlder = page.hasOlder;
  }
  return pages.flat();
}

async function whole(source: Source, item: Item): Promise<Item> {
  const wasCut = JSON.stringify(item).includes(ELISION.trim());
  return wasCut ? source.call('item/read', { session: item.session, seq: item.seq }) : item;
}
