import { isDeepStrictEqual } from 'node:util';
import type { RaisedRequest } from '../../agents/contract.ts';
import { toRequest } from '../../agents/new-request.ts';
import type { Capabilities } from '../../model/capabilities.ts';
import type { Decision, LedgerEntry } from '../../model/decision.ts';
import type { Goal } from '../../model/goal.ts';
import type { Grant } from '../../model/grant.ts';
import type { ItemContent, NoticeLevel } from '../../model/item.ts';
import type { Message } from '../../model/message.ts';
import { foldRecord, type RecordChange, type SessionRecord } from '../../model/overview.ts';
import type { Request, WhyAsked } from '../../model/request.ts';
import type { Run } from '../../model/run.ts';
import type { AgentSettings, Session, Settings } from '../../model/session.ts';
import type { Spent } from '../../model/spending.ts';
import type { EndedTurn } from '../../model/turn.ts';
import type { GrantSnapshot } from '../grants/policy/judge.ts';
import type { Origin } from '../grants/policy/parts.ts';

/** Something to ask of the agent, once the step that wants it is on disk. */
export type Effect =
  | { type: 'open'; profileChanged: boolean }
  | { type: 'interrupt' | 'compact' | 'close' }
  | { type: 'configure'; settings: AgentSettings }
  | { type: 'send' | 'steer'; message: Message }
  | { type: 'stop-background'; id: string }
  | { type: 'answer'; key: string; decision: Decision };

export interface Trust {
  /** The repository, or outside git the directory. */
  place: string;
  /** Its own settings that need trust. */
  untrusted: string[];
  /** What the person said about it before. */
  earlier: LedgerEntry['decision'] | undefined;
}

/** How the session's agent would be started now. */
export interface AgentSetup {
  /** From its profile. */
  defaults: Settings;
  /** A digest of the rest of its profile. */
  profile: string;
  capabilities: Capabilities;
  /** The variables to store, and digests of all that the agent would get: now, and if none had been lost. */
  environment(): { stored: Record<string, string>; now: string; whole: string };
  trust(): Trust;
}

/** All that a reducer may know beyond the session's record. */
export interface Surroundings {
  now: number;
  newId(): string;
  runningItems: ItemContent[];
  origin(): Origin;
  grantSnapshot(): GrantSnapshot;
  setup(): AgentSetup;
  /** Their names. Null if it has no variables of its own. */
  lostVariables(): string[] | null;
  earlierDecision(key: string): LedgerEntry | undefined;
  counter(name: string): Spent;
  storedItem(id: string): ItemContent | undefined;
}

/** Decides what one call or event does to a session. It may throw a `Problem`, and then nothing happens. */
export type Reducer = (step: Step) => void;

/** Collects what reducers decide. It touches nothing outside itself: the runner commits it, or drops it. */
export class Step {
  readonly changes: RecordChange[] = [];
  readonly items: ItemContent[] = [];
  readonly decisions: LedgerEntry[] = [];
  readonly spendings: { counter: string; total: Spent; growth: Spent }[] = [];
  /** A grant's id for each use that this step takes. */
  readonly uses: string[] = [];
  /** Answers to be picked by a model. They run beside the agent's effects, not among them. */
  readonly picks: { request: Request; grant: Grant }[] = [];
  readonly effects: Effect[] = [];
  readonly archivedGoals: Goal[] = [];
  /** The turn that ended in this step. */
  ended: EndedTurn | undefined;
  /** The session's run, if this step moves it on. */
  run: Run | undefined;
  /** Of the session's variables, if this step gives it new ones. */
  fingerprints: Record<string, string> | undefined;

  constructor(
    public record: SessionRecord,
    readonly around: Surroundings,
  ) {}

  get session(): Session {
    return this.record.session;
  }

  get outbox(): Message[] {
    return this.record.outbox;
  }

  get requests(): Request[] {
    return this.record.requests;
  }

  /** The running items that this step has not yet settled. */
  get stillRunning(): ItemContent[] {
    return this.around.runningItems.filter(({ id }) => !this.items.some((item) => item.id === id));
  }

  /** The final answer of a turn that has ended. */
  answerOf({ answer }: EndedTurn): string | undefined {
    if (answer === undefined) return undefined;
    return (this.items.findLast(({ id }) => id === answer) ?? this.around.storedItem(answer))?.text;
  }

  update(fields: Partial<Session>): void {
    if (isDeepStrictEqual(this.session, { ...this.session, ...fields })) return;
    this.change({ type: 'session-changed', session: this.session.id, fields });
  }

  putMessage(message: Message): void {
    this.change({ type: 'message-changed', session: this.session.id, message });
  }

  removeMessage({ id }: Message): void {
    this.change({ type: 'message-removed', session: this.session.id, id });
  }

  newRequest(raised: RaisedRequest): Request {
    return toRequest(this.session, raised, { id: this.around.newId(), now: this.around.now });
  }

  explainRequest({ id }: Request, whyAsked: WhyAsked): void {
    this.change({ type: 'request-explained', session: this.session.id, id, whyAsked });
  }

  openRequest(request: Request): void {
    this.change({ type: 'request-opened', session: this.session.id, request });
  }

  /** The only way out of the inbox is into the ledger. */
  closeRequest(entry: Omit<LedgerEntry, 'at' | 'sessionName' | 'cwd'>): void {
    this.decisions.push({
      ...entry,
      sessionName: this.session.name,
      cwd: this.session.cwd,
      at: this.around.now,
    });
    this.change({ type: 'request-closed', session: this.session.id, id: entry.request.id });
  }

  notice(level: NoticeLevel, text: string, id = this.around.newId()): void {
    this.items.push({ kind: 'notice', id, subagent: null, status: 'done', level, text });
  }

  private change(change: RecordChange): void {
    this.changes.push(change);
    this.record = foldRecord(this.record, change);
  }
}
