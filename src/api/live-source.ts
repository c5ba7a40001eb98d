import { randomUUID } from 'node:crypto';
import { LIMITS } from '../model/limits.ts';
import { foldOverview, isWhole, type Overview } from '../model/overview.ts';
import { describeError, Problem } from '../model/problem.ts';
import { foldTranscript, sameTranscript, type Transcript, type TranscriptId } from '../model/transcript.ts';
import { compareBuilds } from '../version.ts';
import { type ApiConnection, CutOff } from './connection.ts';
import type { ApiEvent } from './events.ts';
import type { Method, Params, Result } from './methods.ts';
import type { Route } from './route.ts';
import { findTranscript, type Reach, type Source, type SourceState } from './source.ts';

const CALL_ATTEMPTS = 3;
/** A connection that breaks sooner counts as one more failure. */
const STEADY_MS = 5000;
/** The first batch of sessions fills a screen, and a later one is read between two keys. */
const SESSION_BATCHES = { first: 100, later: 250 };
/** How long each transcript is followed at a supervisor that can send only one. */
const TURN_MS = 500;

class Stopped extends Problem {}

/** One supervisor. After a crash it starts a new one; after a stop it waits for one. */
export class LiveSource implements Source {
  state: SourceState = { reach: { status: 'connecting' }, overview: null, transcripts: [] };
  private readonly listeners = new Set<() => void>();
  private connection: Promise<ApiConnection> | null = null;
  /** Settles when the current connection has listed all sessions. */
  private listing = Promise.resolve();
  private followed: TranscriptId[] = [];
  private lastSnapshot: TranscriptId | undefined;
  private isClosed = false;
  private failures = 0;
  private retry: NodeJS.Timeout | undefined;
  /** When the supervisor was last known to be there. */
  private heardAt: number | undefined;

  constructor(
    private readonly route: Route,
    private mayStart = true,
  ) {
    this.connectQuietly();
  }

  /** The first overview that is whole. Rejects with the reason if the supervisor cannot be reached now. */
  async ready(): Promise<Overview> {
    await this.connected();
    await this.listing;
    if (!this.state.overview) throw new CutOff();
    return this.state.overview;
  }

  /** Whether a supervisor of another build has sent something that this one cannot read. */
  async hasLeftOut(): Promise<boolean> {
    return this.state.reach.status === 'connected' && (await this.connection)?.hasLeftOut === true;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return this.repeating(method, params, randomUUID());
  }

  protected async repeating<M extends Method>(
    method: M,
    params: Params<M>,
    callId: string,
  ): Promise<Result<M>> {
    if (method === 'supervisor/start') this.mayStart = true;
    for (let attempt = 1; ; attempt += 1) {
      const connection = await this.connected();
      try {
        return await connection.call(method, params, callId);
      } catch (error) {
        if (!(error instanceof CutOff) || attempt === CALL_ATTEMPTS) throw error;
        await connection.closed;
      }
    }
  }

  follow(transcripts: TranscriptId[]): void {
    const added = transcripts.filter((id) => !isAmong(this.followed, id));
    const dropped = this.followed.filter((id) => !isAmong(transcripts, id));
    this.followed = transcripts;
    if (dropped.length > 0)
      this.set({ transcripts: this.state.transcripts.filter((loaded) => isAmong(transcripts, loaded)) });
    // Without a connection, the next one subscribes.
    this.connection
      ?.then((connection) =>
        Promise.all([
          ...dropped.map((transcript) => connection.call('transcript/unsubscribe', { transcript })),
          ...added.map((transcript) => subscribeTo(connection, transcript)),
        ]),
      )
      .catch(() => {});
  }

  async loadOlder(id: TranscriptId): Promise<void> {
    const transcript = findTranscript(this.state, id);
    if (!transcript?.hasOlder) return;
    const { session, subagent } = transcript;
    const before = transcript.items[0]?.seq;
    const older = await this.call('transcript/page', { session, subagent, before });
    const current = findTranscript(this.state, id);
    if (!current || current.items[0]?.seq !== before) return;
    this.setTranscript({ ...current, items: [...older.items, ...current.items], hasOlder: older.hasOlder });
  }

  forgetOlder(id: TranscriptId): void {
    const transcript = findTranscript(this.state, id);
    if (!transcript || transcript.items.length <= 2 * LIMITS.pageItems) return;
    this.setTranscript({ ...transcript, items: transcript.items.slice(-LIMITS.pageItems), hasOlder: true });
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.retry);
    this.route.abandon?.();
    this.connection?.then((connection) => connection.close()).catch(() => {});
  }

  private connected(): Promise<ApiConnection> {
    // A call that closing has cut off would connect again, and keep the process alive.
    if (this.isClosed) return Promise.reject(new CutOff());
    this.connection ??= this.attach().catch((error) => {
      this.goAway(error);
      throw error;
    });
    return this.connection;
  }

  private connectQuietly(): void {
    // The reason for a failure is in the state.
    this.connected().catch(() => {});
  }

  private async attach(): Promise<ApiConnection> {
    const connection = await this.route.dial(this.mayStart);
    if (!connection) throw new Stopped('unreachable', this.route.stopped);
    connection.onEvent = (event) => this.receive(event);
    const age = compareBuilds(connection.build, this.route.installed);
    const connected: Reach = { status: 'connected', ...(age !== 'same' && { age }) };
    connection.channel.onSilence = (reason) =>
      this.set({ reach: reason ? { status: 'away', reason, since: Date.now() } : connected });
    // A list that was whole once must never lack a session, so it is replaced at one stroke.
    const limit = isWhole(this.state.overview) ? undefined : SESSION_BATCHES.first;
    await Promise.all([
      connection.call('overview/subscribe', { limit }),
      ...this.followed.map((transcript) => subscribeTo(connection, transcript)),
    ]).catch((error) => {
      connection.close();
      throw error;
    });
    this.mayStart = true;
    const connectedAt = Date.now();
    this.set({ reach: connected });
    const anyTranscript = { transcript: { session: '', subagent: null } };
    if (!connection.understands('transcript/unsubscribe', anyTranscript)) this.followInTurns(connection);
    let failure: unknown = new CutOff();
    this.listing = this.listRest(connection);
    this.listing.catch((error) => {
      failure = error;
      connection.close();
    });
    void connection.closed.then((how) => {
      this.mayStart = how !== 'stopped';
      if (Date.now() - connectedAt >= STEADY_MS) this.failures = 0;
      this.heardAt = connection.channel.heardAt ?? Date.now();
      this.goAway(this.mayStart ? failure : new Stopped('unreachable', this.route.stopped));
    });
    return connection;
  }

  /** Version 0.1.0 sends only the transcript that was asked for last, and the others would stand still. */
  private followInTurns(connection: ApiConnection): void {
    let turn = 0;
    const timer = setInterval(() => {
      turn += 1;
      const next = this.followed[turn % this.followed.length];
      if (!next || (this.lastSnapshot && sameTranscript(next, this.lastSnapshot))) return;
      subscribeTo(connection, next).catch(() => {});
    }, TURN_MS).unref();
    void connection.closed.then(() => clearInterval(timer));
  }

  private async listRest(connection: ApiConnection): Promise<void> {
    while (!isWhole(this.state.overview))
      await connection.call('overview/more', { limit: SESSION_BATCHES.later });
  }

  private goAway(error: unknown): void {
    this.connection = null;
    if (this.isClosed) return;
    const reason = error instanceof CutOff ? this.route.lost : describeError(error);
    const needsPerson = error instanceof Stopped || this.route.needsPerson(error);
    const { reach } = this.state;
    if (reach.status !== 'away' || reach.reason !== reason)
      this.set({ reach: { status: 'away', reason, needsPerson, since: this.heardAt } });
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.connectQuietly(), this.route.retryMs(this.failures++, error));
  }

  private receive(event: ApiEvent): void {
    const { overview } = this.state;
    switch (event.type) {
      case 'overview':
        this.set({ overview: event.overview });
        break;
      case 'overview-changed':
        if (overview) this.set({ overview: event.changes.reduce(foldOverview, overview) });
        break;
      case 'drafts-changed':
        this.set({ draftChanges: (this.state.draftChanges ?? 0) + 1 });
        break;
      case 'transcript':
        this.lastSnapshot = event.transcript;
        if (isAmong(this.followed, event.transcript)) this.setTranscript(event.transcript);
        break;
      case 'transcript-changed': {
        const id = event.transcript ?? this.lastSnapshot;
        const transcript = id && findTranscript(this.state, id);
        if (transcript) this.setTranscript(event.changes.reduce(foldTranscript, transcript));
        break;
      }
    }
  }

  private setTranscript(transcript: Transcript): void {
    const others = this.state.transcripts.filter((other) => !sameTranscript(other, transcript));
    this.set({ transcripts: [...others, transcript] });
  }

  private set(fields: Partial<SourceState>): void {
    this.state = { ...this.state, ...fields };
    for (const listener of this.listeners) listener();
  }
}

function subscribeTo(connection: ApiConnection, transcript: TranscriptId): Promise<unknown> {
  return connection.call('transcript/subscribe', { transcript, keepOthers: true });
}

function isAmong(ids: TranscriptId[], id: TranscriptId): boolean {
  return ids.some((each) => sameTranscript(each, id));
}
