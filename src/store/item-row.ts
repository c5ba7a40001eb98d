import { z } from 'zod';
import { type Item, ItemContent } from '../model/item.ts';

const TurnId = z
  .string()
  .nullish()
  .transform((id) => id ?? undefined);

export const Place = z.object({ seq: z.number(), at: z.number(), turn: TurnId });

export const ItemRow = Place.extend({ session: z.string(), data: z.string() }).transform(
  ({ data, ...place }): Item => ({ ...ItemContent.parse(JSON.parse(data)), ...place }),
);
