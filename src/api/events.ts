import { z } from 'zod';
import { Overview, OverviewChange } from '../model/overview.ts';
import { Transcript, TranscriptChange, TranscriptId } from '../model/transcript.ts';

/** What a subscription delivers: a snapshot, then the changes that follow it. */
export const ApiEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('overview'), overview: Overview }),
  z.object({ type: z.literal('overview-changed'), changes: z.array(OverviewChange) }),
  z.object({ type: z.literal('transcript'), transcript: Transcript }),
  z.object({
    type: z.literal('transcript-changed'),
    /** An older supervisor follows only the transcript of its last snapshot, and does not name it. */
    transcript: TranscriptId.optional(),
    changes: z.array(TranscriptChange),
  }),
  z.object({ type: z.literal('drafts-changed') }),
]);
export type ApiEvent = z.infer<typeof ApiEvent>;
