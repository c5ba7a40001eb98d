import { z } from 'zod';
import { callTitle, toolOutput } from './call-wording.ts';
import type { ItemContent } from './item.ts';
import { Time } from './marks.ts';
import { readableJson } from './readable-json.ts';
import { TranscriptId } from './transcript.ts';

export const Hit = TranscriptId.extend({
  /** The item's place in its transcript. */
  seq: z.number(),
  kind: z.string(),
  /** One line around the first match. Not yet cleaned. */
  excerpt: z.string(),
  at: Time,
});
export type Hit = z.infer<typeof Hit>;

const BEFORE = 30;
const EXCERPT_LENGTH = 160;

/** An item matches if it holds every word of the query, anywhere, in any letter case. No word is special. */
export function searchTerms(query: string): string[] {
  return query
    .toLowerCase()
    .split(/[\s\0]+/)
    .filter(Boolean);
}

export function searchableText(item: ItemContent): string {
  switch (item.kind) {
    case 'command':
      return [item.text, item.output, callTitle(item, '')].filter(Boolean).join('\n');
    case 'tool':
      return [callTitle(item, ''), item.text, readableJson(item.input), toolOutput(item)]
        .filter(Boolean)
        .join('\n');
    case 'edit':
      return item.files.map(({ path, diff }) => `${path}\n${diff}`).join('\n');
    case 'plan':
      return [item.text, ...item.steps.map(({ text }) => text)].join('\n');
    default:
      return item.text;
  }
}

/** Null if the item does not match. */
export function excerptFor(item: ItemContent, terms: string[]): string | null {
  const text = searchableText(item);
  const lower = text.toLowerCase();
  if (!terms.every((term) => lower.includes(term))) return null;
  const match = lower.indexOf(terms[0] ?? '');
  const lineStart = text.lastIndexOf('\n', match) + 1;
  const start = Math.max(lineStart, match - BEFORE);
  const [line = ''] = text.slice(start, start + EXCERPT_LENGTH).split('\n');
  return (start > lineStart ? '…' : '') + line;
}
