import type { Overview } from '../model/overview.ts';
import type { Transcript, TranscriptId } from '../model/transcript.ts';
import type { Method, Params, Result } from './methods.ts';

export type Reach =
  | { status: 'connecting' | 'connected' }
  /** It keeps trying. `reason` gives the cause and the next step; with `needsPerson`, waiting will not help. */
  | { status: 'away'; reason: string; needsPerson?: boolean };

export interface SourceState {
  reach: Reach;
  /** Null until the first snapshot. It stays, stale, while the supervisor is away. */
  overview: Overview | null;
  /** The transcript being followed; null while it loads. */
  transcript: Transcript | null;
}

/** A supervisor as a long-lived client sees it: state that keeps itself current, and calls. */
export interface Source {
  /** Replaced, never mutated; unchanged parts keep their identity. */
  readonly state: SourceState;
  /** Returns the function that ends the subscription. */
  subscribe(listener: () => void): () => void;
  /** Rejects with a `Problem`. A call cut off by a lost connection is repeated, and takes effect once. */
  call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>>;
  follow(transcript: TranscriptId | null): void;
  /** Puts the page before the oldest loaded item in front of the transcript. */
  loadOlder(): Promise<void>;
  /** Lets go of all but the newest items, for a client that shows only the end. */
  forgetOlder(): void;
  close(): void;
}
