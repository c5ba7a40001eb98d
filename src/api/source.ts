import type { Overview } from '../model/overview.ts';
import { sameTranscript, type Transcript, type TranscriptId } from '../model/transcript.ts';
import type { Method, Params, Result } from './methods.ts';

export type Reach =
  | { status: 'connecting' }
  /** `age` is the supervisor's, beside the Reeve that reached it on its machine. */
  | { status: 'connected'; age?: 'older' | 'newer' }
  /** It keeps trying. `reason` gives the cause and the next step; with `needsPerson`, waiting will not help. */
  | {
      status: 'away';
      reason: string;
      needsPerson?: boolean;
      /** When it was last heard from, if it ever was. */
      since?: number;
    };

/** Another machine. The ids and the names of its sessions start with its name: see `model/host.ts`. */
export interface HostState {
  name: string;
  reach: Reach;
  /** The person's home directory there, once it has been reached. */
  home: string | undefined;
  /** Whether all of its sessions have been listed. */
  isHeard: boolean;
  paused: boolean;
}

export interface SourceState {
  /** Of this machine's supervisor. */
  reach: Reach;
  hosts?: HostState[];
  /** What a merged overview does not tell of this machine alone. */
  here?: Pick<HostState, 'isHeard' | 'paused'>;
  /** Null until the first snapshot, which may not be whole. It stays, stale, while the supervisor is away. */
  overview: Overview | null;
  /** Those being followed, in no order. One that still loads is missing. */
  transcripts: Transcript[];
  /** Grows whenever a draft on this machine changes, after a call of `draft/subscribe` on this connection. */
  draftChanges?: number;
}

/** Undefined while it loads, or if it is not followed. */
export function findTranscript({ transcripts }: SourceState, id: TranscriptId): Transcript | undefined {
  return transcripts.find((transcript) => sameTranscript(transcript, id));
}

/** A supervisor as a long-lived client sees it: state that keeps itself current, and calls. */
export interface Source {
  /** Replaced, never mutated; unchanged parts keep their identity. */
  readonly state: SourceState;
  /** Returns the function that ends the subscription. */
  subscribe(listener: () => void): () => void;
  /**
   * Rejects with a `Problem`. A call cut off by a lost connection is repeated, and takes effect once. It goes
   * to the machine of the ids in it, else to `host` (null is this one), else to all that it concerns.
   */
  call<M extends Method>(method: M, params: Params<M>, host?: string | null): Promise<Result<M>>;
  /** Follows just these from now on. One that was followed already keeps what it has loaded. */
  follow(transcripts: TranscriptId[]): void;
  /** Puts the page before the oldest loaded item in front of the transcript. */
  loadOlder(transcript: TranscriptId): Promise<void>;
  /** Lets go of all but the newest items, for a client that shows only the end. */
  forgetOlder(transcript: TranscriptId): void;
  close(): void;
}
