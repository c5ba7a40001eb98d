import { z } from 'zod';
import { Overview, OverviewChange } from '../model/overview.ts';
import { Transcript, TranscriptChange } from '../model/transcript.ts';

/** What a subscription delivers: a snapshot, then the changes that follow it. */
export const ApiEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('overview'), overview: Overview }),
  z.object({ type: z.literal('overview-changed'), changes: z.array(OverviewChange) }),
  z.object({ type: z.literal('transcript'), transcript: Transcript }),
  z.object({ type: z.literal('transcript-changed'), changes: z.array(TranscriptChange) }),
]);
export type ApiEvent = z.infer<typeof ApiEvent>;
