import { isDeepStrictEqual } from 'node:util';
import type { AgentEvent, RaisedRequest, TurnOutcome } from '../../agents/contract.ts';
import { toRequest } from '../../agents/new-request.ts';
import type { Decision, LedgerEntry } from '../../model/decision.ts';
import type { Goal } from '../../model/goal.ts';
import type { Grant } from '../../model/grant.ts';
import type { ItemContent, NoticeLevel } from '../../model/item.ts';
import type { Landed } from '../../model/landing.ts';
import type { Message } from '../../model/message.ts';
import { foldRecord, type RecordChange } from '../../model/overview.ts';
import type { Request, WhyAsked } from '../../model/request.ts';
import type { FullRecord, Run, RunReceipt } from '../../model/run.ts';
import type { AgentSettings, Session } from '../../model/session.ts';
import type { Spent } from '../../model/spending.ts';
import type { EndedTurn, Turn } from '../../model/turn.ts';
import type { TurnRecord } from '../../model/turn-record.ts';
import type { Surroundings } from './surroundings.ts';

/** Something to ask of the agent, once the step that wants it is on disk. */
export type Effect =
  | { type: 'open'; profileChanged: boolean }
  | { type: 'interrupt' | 'compact' }
  | { type: 'close' }
  | { type: 'configure'; settings: AgentSettings }
  | { type: 'send' | 'steer'; message: Message }
  | { type: 'stop-background'; id: string }
  | { type: 'answer'; key: string; decision: Decision };

/** Deltas and rate limits are no part of a session's record, and take a shorter way. `opened` is link.ts's. */
export type RecordEvent = Exclude<AgentEvent, { type: 'delta' | 'rate-limit' | 'opened' }>;

export type StepEvent =
  | RecordEvent
  /** Whoever started the turn. */
  | { type: 'work-begun' | 'interrupt-asked' | 'stop-asked' }
  /** The session's `turn` has just been set or cleared. A turn that the agent began has no message. */
  | { type: 'turn-recorded'; turn: Turn; message?: Message }
  | { type: 'turn-over'; turn: EndedTurn }
  /** `recovered` opens a session's first step under a new supervisor. */
  | { type: 'recovered' | 'agent-starting' }
  | { type: 'request-opened'; request: Request }
  /** With the person's text. A policy that throws refuses the edit. */
  | { type: 'command-edited'; request: Request }
  | { type: 'spending-grew'; growth: Spent }
  | { type: 'run-abandoned'; reason: string };

/** The pure part of a feature: what it adds to every step. */
export interface Policy {
  /** In the middle of the step, once the event is on record. */
  hear?(step: Step, event: StepEvent): void;
  /** Returns whether it has put the end of the turn on record itself. */
  endTurn?(step: Step, turn: Turn, outcome: TurnOutcome): boolean;
  /** After the reducer, and before anything goes to the agent. */
  decide?(step: Step): void;
  /** Starting the next thing may itself raise a request or refuse a message, and no further step need follow. */
  afterAdvance?(step: Step): void;
  /** Nothing goes to the agent while this is true. */
  holdsOutbox?(step: Step): boolean;
  /** Asked last of all, when this message could begin a turn. */
  holdsTurn?(step: Step, message: Message): boolean;
  /** For a turn of its own. It is written only as it goes out, so the person's messages never wait behind it. */
  ownMessage?(record: FullRecord): Pick<Message, 'text' | 'from'> | undefined;
  /** The message as the agent gets it. */
  outgoing?(step: Step, message: Message): Message;
  /** What the agent is given besides the session's settings. */
  settings?(step: Step): AgentSettings;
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
  readonly revokedGrants: Grant[] = [];
  readonly effects: Effect[] = [];
  readonly archivedGoals: Goal[] = [];
  /** Those that this step adds or changes, by their numbers. */
  readonly turns = new Map<number, TurnRecord>();
  /** The turn that ended in this step. */
  ended: EndedTurn | undefined;
  /** What came of the checkpoint that this step reports. A turn that begins in it waits for no other. */
  checkpoint: 'taken' | 'failed' | undefined;
  /** What has reached its target in this step, by a landing or a merge. */
  landed: Landed | undefined;
  /** Of the run that this step closes. */
  receipt: RunReceipt | undefined;
  /** Of the session's variables, if this step gives it new ones. */
  fingerprints: Record<string, string> | undefined;
  record: FullRecord;

  constructor(
    readonly before: FullRecord,
    readonly around: Surroundings,
    readonly policies: Policy[],
  ) {
    this.record = before;
  }

  get session(): Session {
    return this.record.session;
  }

  get outbox(): Message[] {
    return this.record.outbox;
  }

  get requests(): Request[] {
    return this.record.requests;
  }

  /** The running items that this step has not yet ended. */
  get stillRunning(): ItemContent[] {
    return this.around.runningItems.filter(({ id }) => !this.items.some((item) => item.id === id));
  }

  /** The final answer of a turn that has ended. */
  answerOf({ answer }: Pick<Turn, 'answer'>): string | undefined {
    if (answer === undefined) return undefined;
    return (this.items.findLast(({ id }) => id === answer) ?? this.around.storedItem(answer))?.text;
  }

  tell(event: StepEvent): void {
    for (const policy of this.policies) policy.hear?.(this, event);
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
  closeRequest(entry: Omit<LedgerEntry, 'at' | 'sessionName' | 'cwd' | 'repo'>): void {
    this.decisions.push({
      ...entry,
      sessionName: this.session.name,
      cwd: this.session.cwd,
      repo: this.session.repo,
      at: this.around.now,
    });
    this.change({ type: 'request-closed', session: this.session.id, id: entry.request.id });
  }

  /** The number of its latest turn, or 0. */
  get turnCount(): number {
    return Math.max(this.around.turnCount(), ...this.turns.keys());
  }

  turnRecord(number: number): TurnRecord | undefined {
    return this.turns.get(number) ?? this.around.turnRecord(number);
  }

  putTurn(turn: TurnRecord): void {
    if (this.turns.size === 0) this.update({ turnsRevision: (this.session.turnsRevision ?? 0) + 1 });
    this.turns.set(turn.number, turn);
  }

  putRun(run: Run): void {
    this.record = { ...this.record, run };
  }

  closeRun(receipt: RunReceipt): void {
    const { run, ...rest } = this.record;
    this.record = rest;
    this.receipt = receipt;
  }

  revokeGrants(
    which: (grant: Grant) => boolean,
    cause: { why: string; withRun?: boolean; withGoal?: boolean },
  ): void {
    const { grants, now } = this.around.grantSnapshot();
    for (const grant of grants.filter((each) => !each.ended && which(each)))
      this.revokedGrants.push({ ...grant, ended: { how: 'revoked', at: now, ...cause } });
  }

  notice(level: NoticeLevel, text: string, id = this.around.newId()): void {
    this.items.push({ kind: 'notice', id, subagent: null, status: 'done', level, text });
  }

  private change(change: RecordChange): void {
    this.changes.push(change);
    this.record = foldRecord(this.record, change);
  }
}
