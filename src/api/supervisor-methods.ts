import { z } from 'zod';
import { Id, Name } from '../model/marks.ts';
import { HandOver } from './hand-over.ts';
import { changes, continuesWork, Nothing, reads } from './method.ts';
import { ignorable, Vocabulary } from './vocabulary.ts';

export const BuildInfo = z.object({
  version: z.string().max(100),
  id: z.string().max(100),
  madeAt: z.number(),
});

const Paused = z.object({ id: Id, name: Name, work: z.string() });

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
  /** Version 0.1.0 does not say what it has paused. Of `notPaused`, the pause could not be written to the store. */
  'supervisor/stop': changes(
    Nothing,
    z.object({ paused: z.array(Paused).optional(), notPaused: z.array(Name).optional() }),
  ),
  /** Takes up what shutdowns have paused. One with a `trouble` stays paused. */
  'session/resume-all': continuesWork(Nothing, z.array(Paused.extend({ trouble: z.string().optional() }))),
  /** While this connection lasts, no turn begins that a restart would have to wait for. */
  'restart/hold-turns': changes(z.object({ held: z.boolean() }), Nothing),
  /** Ends the supervisor, and leaves the agents that can outlive it. Without `now`, it refuses to cut any work. */
  'restart/hand-over': changes(z.object({ now: z.boolean() }), HandOver),
  /** Shows that it is alive, and how its clock stands. */
  'clock/read': reads(Nothing, z.object({ now: z.number() })),
};
