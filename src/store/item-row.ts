import { z } from 'zod';
import { type Item, ItemContent } from '../model/item.ts';

export const Place = z.object({ seq: z.number(), at: z.number() });

export const ItemRow = Place.extend({ session: z.string(), data: z.string() }).transform(
  ({ data, ...place }): Item => ({ ...ItemContent.parse(JSON.parse(data)), ...place }),
);
