import { z } from 'zod';

/** How much of the model's window is in use, in tokens. */
export const Context = z.object({ used: z.number(), size: z.number() });
export type Context = z.infer<typeof Context>;
