import type { WebSocket } from 'ws';
import type { Counts } from '../model/counts.ts';
import { LIMITS } from '../model/limits.ts';
import { byCreation, type Overview, type OverviewChange, type SessionRecord } from '../model/overview.ts';
import {
  sameTranscript,
  type Transcript,
  type TranscriptChange,
  type TranscriptId,
} from '../model/transcript.ts';
import type { ApiEvent } from './events.ts';
import { encode } from './wire.ts';

export interface Snapshots {
  /** With these records, or else with all. */
  overview(records?: SessionRecord[]): Overview;
  counts(): Counts;
  idsByUrgency(): string[];
  /** Leaves out the sessions that have been removed. */
  records(ids: string[]): SessionRecord[];
  transcript(id: TranscriptId): Transcript;
}

/** What one client follows. If it reads too slowly, its changes are dropped and it gets new snapshots. */
export class Subscription {
  private seq = 0;
  private followsOverview = false;
  private followsDrafts = false;
  /** The sessions that the client has yet to be told of. It passes over changes to them. */
  private unlisted: string[] = [];
  /** One that `hasGap` has missed a change, and gets no more until its next snapshot. */
  private transcripts: { id: TranscriptId; hasGap: boolean }[] = [];
  private isBehind = false;
  private unwritten = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly snapshots: Snapshots,
  ) {}

  followOverview(limit = Number.POSITIVE_INFINITY): void {
    const { snapshots } = this;
    const ids = snapshots.idsByUrgency();
    const overview =
      ids.length <= limit
        ? snapshots.overview()
        : {
            ...snapshots.overview(byCreation(snapshots.records(ids.slice(0, limit)))),
            unlisted: ids.length - limit,
          };
    this.unlisted = ids.slice(limit);
    this.followsOverview = true;
    this.send({ type: 'overview', overview });
  }

  listMore(limit: number): void {
    const records = this.snapshots.records(this.unlisted.slice(0, limit));
    this.unlisted = this.unlisted.slice(limit);
    const change = { type: 'sessions-listed', records, unlisted: this.unlisted.length } as const;
    // Even a client that is behind gets what it has asked for. Its next snapshot puts the rest right.
    if (this.followsOverview) this.send({ type: 'overview-changed', changes: [change] });
  }

  followTranscript(id: TranscriptId): void {
    // Taking the snapshot publishes pending deltas, which the snapshot holds already.
    this.unfollowTranscript(id);
    this.send({ type: 'transcript', transcript: this.snapshots.transcript(id) });
    this.transcripts.push({ id, hasGap: false });
  }

  unfollowTranscript(id: TranscriptId): void {
    this.transcripts = this.transcripts.filter((followed) => !sameTranscript(followed.id, id));
  }

  unfollowTranscripts(): void {
    this.transcripts = [];
  }

  followDrafts(): void {
    this.followsDrafts = true;
  }

  draftsChanged(): void {
    if (this.followsDrafts && this.keepsUp()) this.send({ type: 'drafts-changed' });
  }

  overviewChanged(changes: OverviewChange[]): void {
    if (this.followsOverview && this.keepsUp()) this.send({ type: 'overview-changed', changes });
  }

  transcriptChanged(id: TranscriptId, change: TranscriptChange): void {
    const followed = this.transcripts.find((each) => sameTranscript(each.id, id));
    if (!followed) return;
    followed.hasGap ||= !this.keepsUp();
    if (!followed.hasGap)
      this.send({ type: 'transcript-changed', transcript: followed.id, changes: [change] });
  }

  private keepsUp(): boolean {
    this.isBehind ||= this.unwritten > 0 && this.socket.bufferedAmount > LIMITS.clientBacklogBytes;
    return !this.isBehind;
  }

  private send(event: ApiEvent): void {
    this.seq += 1;
    this.unwritten += 1;
    this.socket.send(encode({ method: 'event', params: { seq: this.seq, event } }), (error) => {
      this.unwritten -= 1;
      if (!error && this.isBehind && this.unwritten === 0) this.catchUp();
    });
  }

  private catchUp(): void {
    this.isBehind = false;
    if (this.followsOverview) this.followOverview();
    this.draftsChanged();
    for (const { id, hasGap } of [...this.transcripts]) if (hasGap) this.followTranscript(id);
  }
}

/** Passes each change on to all clients. */
export class Subscriptions {
  readonly all = new Set<Subscription>();

  overviewChanged(changes: OverviewChange[]): void {
    for (const subscription of this.all) subscription.overviewChanged(changes);
  }

  draftsChanged(): void {
    for (const subscription of this.all) subscription.draftsChanged();
  }

  transcriptChanged(id: TranscriptId, change: TranscriptChange): void {
    for (const subscription of this.all) subscription.transcriptChanged(id, change);
  }
}
