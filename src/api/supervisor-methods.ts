import { z } from 'zod';
import { changes, Nothing, reads } from './method.ts';
import { ignorable, Vocabulary } from './vocabulary.ts';

export const BuildInfo = z.object({
  version: z.string().max(100),
  id: z.string().max(100),
  madeAt: z.number(),
});

export const SUPERVISOR_METHODS = {
  /** The first call on a connection. */
  hello: reads(
    z.object({
      version: z.string(),
      environment: z.record(z.string(), z.string()).optional(),
      pid: ignorable(z.int()),
      /** It was not started for this call from a shell of the person's choice, as a dashboard or a relay was not. */
      isResident: ignorable(z.boolean()),
    }),
    z.object({ version: z.string(), pid: z.number() }),
  ),
  /** `build` is the id of the client's. One of the same build needs no vocabulary. */
  'supervisor/describe': reads(
    z.object({ build: z.string() }),
    z.object({ build: BuildInfo, vocabulary: Vocabulary.optional() }),
  ),
  /** Does nothing to a running supervisor. Through a `Source`, it starts one that was stopped. */
  'supervisor/start': changes(Nothing, Nothing),
  'supervisor/stop': changes(Nothing, Nothing),
  /** Shows that it is alive, and how its clock stands. */
  'clock/read': reads(Nothing, z.object({ now: z.number() })),
};
