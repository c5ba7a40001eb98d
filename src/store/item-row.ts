import { z } from 'zod';
import { type Item, ItemContent } from '../model/item.ts';
import { JsonColumn } from './columns.ts';

const TurnId = z
  .string()
  .nullish()
  .catch(null)
  .transform((id) => id ?? undefined);

export const Place = z.object({ seq: z.number(), at: z.number().catch(0), turn: TurnId });

/** What `ItemRow` needs, with the content from that column. */
export function selectItems(content: string): string {
  return `SELECT seq, at, turn, session, subagent, CAST(${content} AS BLOB) AS data`;
}

const Columns = Place.extend({
  session: z.string(),
  subagent: z.string().nullable().catch(null),
  data: JsonColumn,
});

/** Undefined for an item that cannot be read. */
export const ItemRowIfReadable = Columns.transform(({ data, subagent, ...place }): Item | undefined => {
  const content = ItemContent.safeParse(data).data;
  return content && { ...content, ...place };
});

/** A notice takes the place of an item that cannot be read. */
export const ItemRow = Columns.transform(({ data, subagent, ...place }): Item => {
  const content = ItemContent.safeParse(data).data ?? {
    kind: 'notice',
    id: `unreadable:${place.seq}`,
    subagent,
    status: 'done',
    level: 'warning',
    text: 'An item here cannot be read from the store.',
  };
  return { ...content, ...place };
});
