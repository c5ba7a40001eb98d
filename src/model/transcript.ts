import { z } from 'zod';
import { appendDelta, Item } from './item.ts';
import { LIMITS } from './limits.ts';
import { Id } from './marks.ts';

/** Names a transcript: a session's own, or that of one of its sub-agents. */
export const TranscriptId = z.object({ session: Id, subagent: z.string().nullable() });
export type TranscriptId = z.infer<typeof TranscriptId>;

/** Consecutive items, oldest first, each cut to the preview length. */
export const ItemBatch = z.object({ items: z.array(Item), hasOlder: z.boolean() });
export type ItemBatch = z.infer<typeof ItemBatch>;

/** The newest part of a transcript. An item keeps its object identity until it changes. */
export const Transcript = TranscriptId.extend(ItemBatch.shape);
export type Transcript = z.infer<typeof Transcript>;

export const TranscriptChange = z.discriminatedUnion('type', [
  z.object({ type: z.literal('item'), item: Item }),
  z.object({ type: z.literal('delta'), seq: z.number(), text: z.string() }),
]);
export type TranscriptChange = z.infer<typeof TranscriptChange>;

export function foldTranscript(transcript: Transcript, change: TranscriptChange): Transcript {
  const { items } = transcript;
  const seq = change.type === 'item' ? change.item.seq : change.seq;
  const index = items.findLastIndex((item) => item.seq <= seq);
  const known = items[index];
  if (known?.seq === seq) {
    const item =
      change.type === 'item' ? change.item : appendDelta(known, change.text, LIMITS.itemPreviewLength);
    return { ...transcript, items: items.with(index, item) };
  }
  const isOnOlderPage = index < 0 && transcript.hasOlder;
  if (change.type === 'delta' || isOnOlderPage) return transcript;
  return { ...transcript, items: items.toSpliced(index + 1, 0, change.item) };
}

export function sameTranscript(a: TranscriptId, b: TranscriptId): boolean {
  return a.session === b.session && a.subagent === b.subagent;
}
