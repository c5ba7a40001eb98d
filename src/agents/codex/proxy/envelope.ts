/** Tells what a line is. Each side numbers its own calls, so an id means something only with its direction. */

import { z } from 'zod';
import { parseJson } from '../../../system/json.ts';

const Id = z.union([z.string(), z.number()]);

const Call = z.object({
  id: Id.optional(),
  method: z.string(),
  params: z.looseObject({ threadId: z.string().nullish() }).catch({}),
});
/** Without an id, a notification. */
export type Call = z.infer<typeof Call>;

const Reply = z
  .object({ id: Id, result: z.unknown().optional(), error: z.unknown().optional() })
  .refine(({ result, error }) => result !== undefined || error !== undefined);
export type Reply = z.infer<typeof Reply>;

const Envelope = z.union([Call, Reply]);
export type Envelope = z.infer<typeof Envelope>;

export function parseEnvelope(line: Buffer): Envelope | undefined {
  return Envelope.safeParse(parseJson(line.toString())).data;
}
