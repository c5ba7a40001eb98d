/** Holds the store and the supervisor to the promises, against what the agents and the person know. */
import { isDeepStrictEqual } from 'node:util';
import type { LedgerRow } from '../../src/model/decision.ts';
import { LIMITS } from '../../src/model/limits.ts';
import type { Message } from '../../src/model/message.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import { isAboutTrust } from '../../src/supervisor/step/trust.ts';
import type { Line, Outgoing } from './line.ts';
import type { Machine } from './machine.ts';
import { GOAL_TURNS, type Person } from './person.ts';

export const PROMISES = {
  written: 'Written before sent',
  requests: 'No request is lost, and none is answered twice',
  ask: 'When in doubt, ask',
  protocol: 'State comes from the protocol',
  bounded: 'Everything is bounded',
  stopped: 'After daemon stop, nothing goes on unasked',
  narrows: 'Reeve only narrows',
  environment: 'A session has its own environment',
  seen: 'Nothing happens unseen',
  undoable: 'Every turn can be undone',
  restart: 'An orderly restart is never worse than a crash',
  scheduled: 'A task runs once, in its turn',
  tested: 'What lands was tested as it lands',
  authority: 'Authority only shrinks downwards',
  reported: "A child's result reaches its parent once, in order",
  agreed: 'Store, supervisor and clients agree',
};

/** Without undefined fields, which the store drops. */
const plain = (value: unknown) => JSON.parse(JSON.stringify(value ?? null));
const isSame = (a: unknown, b: unknown) => isDeepStrictEqual(plain(a), plain(b));

export class Promises {
  broken: string | undefined;
  /** By the request's key. */
  private readonly decisions = new Map<string, LedgerRow>();
  private readonly uses = new Map<string, number>();
  /** For each message that was uncertain at the last look, how often it had been asked for again by then. */
  private readonly uncertain = new Map<string, number>();
  private readonly messages = new Map<string, Message>();
  /** The records that have been compared with the store. Reading it is the dearest part of a run. */
  private compared = new WeakSet<SessionRecord>();
  private looked = { seq: 0, at: 0, commits: -1 };

  constructor(
    private readonly machine: Machine,
    private readonly person: Person,
  ) {}

  onOutgoing(session: string, outgoing: Outgoing): void {
    const { records, ledger } = this.machine.store;
    if ('message' in outgoing) {
      const { delivery } = records.messagesOf(session).find(({ id }) => id === outgoing.message) ?? {};
      // A late proof may overtake a copy that the person asked for.
      const isExpected = delivery === 'sent' || this.resendsOf(outgoing.message) > 0;
      this.expect(isExpected, 'written', `${outgoing.message} went out while it was ${delivery}`);
      this.expect(!this.machine.isStopped, 'stopped', `${outgoing.message} went out`);
    } else {
      const entries = ledger.list({ session, limit: LIMITS.ledgerPage });
      const { reply } = entries.find(({ request, reply }) => request.key === outgoing.key && reply) ?? {};
      this.expect(isSame(reply, outgoing.decision), 'written', `${outgoing.key} got an unrecorded answer`);
    }
  }

  afterStep(): void {
    const { machine } = this;
    this.expect(machine.errors.length === 0, 'agreed', `the supervisor failed: ${machine.errors[0]}`);
    if (machine.commits !== this.looked.commits) this.readStore();
    for (const message of this.messages.values()) this.checkMessage(message);
    for (const id of this.person.messages) this.expect(this.messages.has(id), 'written', `${id} is lost`);
    for (const record of machine.view.records) {
      const line = machine.lines.get(record.session.id);
      if (line?.isQuiet && !line.isOutOfReach && !machine.isBehind) this.checkCaughtUp(record, line);
    }
  }

  /** With the faults over, the agents done and every request answered, nothing may still be under way. */
  atRest(): void {
    this.compared = new WeakSet();
    this.readStore();
    for (const { id, delivery } of this.messages.values())
      this.expect(delivery !== 'queued' && delivery !== 'sent', 'written', `${id} stays ${delivery}`);
    for (const { id, state, goal, children } of this.machine.supervisor.sessions()) {
      // Its goal waits for a child, which needs the person.
      if (goal?.state === 'active' && children?.stuck) continue;
      this.expect(state !== 'working' && state !== 'starting', 'protocol', `${id} stays ${state}`);
    }
    for (const { id } of this.machine.supervisor.sessions()) this.checkTurns(id);
    for (const [id, decision] of this.person.decided) {
      const { reply } = this.machine.store.ledger.forRequest(id) ?? {};
      this.expect(isSame(reply, decision), 'requests', `the decision on ${id} is lost`);
    }
  }

  expect(holds: boolean, promise: keyof typeof PROMISES, otherwise: string): void {
    if (!holds) this.broken ??= `${PROMISES[promise]}: ${otherwise}.`;
  }

  private checkTurns(session: string): void {
    for (const { number, endedAt, before, after, whyNoCheckpoint } of this.machine.store.turns.of(session)) {
      const isClosed = endedAt !== null && Boolean(whyNoCheckpoint ?? (before && after));
      this.expect(isClosed, 'undoable', `turn ${number} of ${session} stays open`);
    }
  }

  private readStore(): void {
    const { store, supervisor, view, clock, commits } = this.machine;
    const { records } = supervisor.overview();
    // That a write failed is the one thing that is shown without being stored.
    const lasting = (record: SessionRecord) => ({
      ...record,
      session: { ...record.session, activity: '', activityCause: null },
    });
    const stored = store.records.list();
    this.expect(stored.length === records.length, 'agreed', 'the store has other sessions');
    for (const { id } of stored) {
      const { record } = supervisor.runner(id);
      if (this.compared.has(record)) continue;
      this.compared.add(record);
      this.expect(isSame(lasting(store.records.read(id)), lasting(record)), 'agreed', 'the store differs');
    }
    this.expect(isDeepStrictEqual(view.records, records), 'agreed', "a client's view differs");

    const messages = records.flatMap(({ session }) => store.records.messagesOf(session.id));
    this.messages.clear();
    for (const message of messages) this.messages.set(message.id, message);
    const texts = messages.map(({ text }) => text).filter((text) => text.startsWith('Text'));
    this.expect(new Set(texts).size === texts.length, 'written', 'a repeated call took effect twice');

    const entries = store.ledger.list({ since: this.looked.at, limit: LIMITS.ledgerPage });
    for (const entry of entries.toReversed()) if (entry.seq > this.looked.seq) this.checkDecision(entry);
    this.looked = { seq: entries[0]?.seq ?? this.looked.seq, at: clock.now(), commits };
    for (const { session } of records) this.checkGoal(session);
    for (const record of records) this.checkUnattended(record);
  }

  private checkMessage({ id, session, delivery }: Message): void {
    const { read = [], unread = [] } = this.machine.lines.get(session)?.conversation ?? {};
    const copies = [...read, ...unread].filter((other) => other === id).length;
    const resends = this.resendsOf(id);
    this.expect(copies <= 1 + resends, 'written', `the agent got ${id} ${copies} times`);
    if (delivery === 'delivered') this.expect(read.includes(id), 'protocol', `${id} was never read`);
    const claimsUnsent = delivery === 'queued' || delivery === 'held' || delivery === 'failed';
    if (claimsUnsent) this.expect(copies <= resends, 'written', `the agent has ${id}, which is ${delivery}`);

    const hasMovedOn = delivery !== 'uncertain' && delivery !== 'delivered';
    const wasUnasked = hasMovedOn && this.uncertain.get(id) === resends;
    this.expect(!wasUnasked, 'written', `${id} was uncertain, and is ${delivery} unasked`);
    if (delivery === 'uncertain') this.uncertain.set(id, resends);
    else this.uncertain.delete(id);
  }

  private checkDecision(entry: LedgerRow): void {
    const { request, decision, by, reply } = entry;
    if (decision === 'withdrawn') return;
    if (isAboutTrust(request)) {
      this.expect(by === 'person', 'narrows', `the ${by} ${decision} ${request.key}`);
      return;
    }
    this.expect(!this.decisions.has(request.key), 'requests', `${request.key} was decided twice`);
    this.decisions.set(request.key, entry);
    const isApproval = decision === 'approved';
    this.expect(!isApproval || request.kind === 'command', 'ask', `a ${request.kind} request was approved`);
    if (by === 'grant') this.checkGranted(entry);
    else if (by === 'mode') {
      const { task } = this.machine.supervisor.runner(request.session).record.session;
      const isUnattended =
        decision === 'denied' &&
        (Boolean(task) ||
          this.person.lineageOf(request.session).some((id) => this.person.unattended.has(id)));
      const isFree = isApproval && this.machine.lines.get(request.session)?.hasHadFullAccess;
      this.expect(isUnattended || Boolean(isFree), 'ask', `the mode ${decision} ${request.key}`);
    }
    // Whatever the person says next answers a question that the agent does not wait for.
    else if (request.blocking) {
      const wasMeant = this.person.tried.get(request.id)?.some((tried) => isSame(tried, reply));
      this.expect(wasMeant === true, 'ask', `nobody ${decision} ${request.key}`);
    }
  }

  private checkGranted({ request, decision, grants = [], at }: LedgerRow): void {
    const name = this.machine.store.grants.byId(grants[0] ?? '')?.name ?? '';
    const given = this.person.grants.get(name);
    const isCopy = given?.deny && this.person.lineageOf(request.session).indexOf(given.session ?? '') > 0;
    const isInForce = given && (isCopy || !given.isRevoked) && at < given.expiresAt;
    const { parent } = this.machine.supervisor.runner(request.session).record.session;
    const covered = [undefined, request.session, given?.deny ? parent : undefined];
    const isInScope = isInForce && (isCopy || covered.includes(given.session ?? undefined));
    this.expect(Boolean(isInScope), 'ask', `${name} was not in force for ${request.key}`);
    if (!given || decision !== 'approved') return;
    const { content } = this.machine.lines.get(request.session)?.conversation.raised.get(request.key) ?? {};
    const isCovered = content?.kind === 'command' && content.command === given.command;
    const isPlain = isCovered && content.extras.length === 0 && !given.deny;
    this.expect(isPlain, 'ask', `${name} does not cover ${request.key}`);
    this.expect(!this.person.isPaused, 'ask', `${name} approved during a pause`);
    const uses = (this.uses.get(name) ?? 0) + 1;
    this.uses.set(name, uses);
    this.expect(uses <= given.uses, 'ask', `${name} approved ${uses} requests, and had ${given.uses} uses`);
  }

  private checkUnattended({ session: { id, settings, mode }, requests }: SessionRecord): void {
    const mayWait = settings.approvals !== 'granted' || !mode || this.machine.view.paused;
    this.expect(
      mayWait || this.machine.isBehind || requests.every(isAboutTrust),
      'requests',
      `${id} waits for nobody`,
    );
  }

  private checkGoal({ id, goal, turn }: SessionRecord['session']): void {
    if (!goal) return;
    this.expect(goal.state !== 'verified', 'protocol', `the goal of ${id} is verified without a check`);
    const isGoalsOwn = this.messages.get(turn?.message ?? '')?.from === 'goal';
    const isOver = isGoalsOwn && turn?.phase === 'requested' && goal.turns > GOAL_TURNS;
    this.expect(!isOver || this.resendsOf(turn.message) > 0, 'bounded', `${id} went past its goal's budget`);
  }

  /** All that either side said has been heard, so they must now agree. */
  private checkCaughtUp({ session, requests, outbox }: SessionRecord, line: Line): void {
    const { id, turn, link, failure } = session;
    const { conversation, isConnected } = line;
    const inbox = requests.filter(({ blocking }) => blocking).map(({ key }) => key);
    this.expect(isConnected === (link === 'open'), 'protocol', `the link of ${id} is ${link}, wrongly`);
    if (!isConnected) {
      this.expect(!turn, 'protocol', `${id} shows a turn, and has no agent`);
      this.expect(inbox.length === 0, 'requests', `${id} shows [${inbox}], and has no agent`);
      const isSettled = outbox.every(({ delivery }) => delivery !== 'sent');
      this.expect(isSettled, 'written', `${id} shows a message as sent, and has no agent`);
    }
    // A crash may cut off the close of a session that seemed at rest. What it does then is found on resuming.
    if (line.isAbandoned) return;
    // A call that fails during an interrupt fails the session at once, and the interrupt still goes out.
    const isRunning = conversation.turn !== null && !(conversation.turn.isCut && failure && !turn);
    const claim = `${id} shows ${turn ? 'a turn that is over' : 'no turn, and one runs'}`;
    this.expect(isRunning === (turn !== null), 'protocol', claim);
    // A task's answer waits until the task has a place.
    const waiting = [...conversation.waiting.keys()].filter((key) => !session.heldAnswers?.includes(key));
    const difference = `${id} waits for [${waiting}], and the inbox has [${inbox}]`;
    this.expect(isDeepStrictEqual(inbox.sort(), waiting.sort()), 'requests', difference);
    for (const [key, decision] of conversation.answers) {
      const isFirst = isSame(this.decisions.get(key)?.reply, decision);
      this.expect(isFirst, 'requests', `${key} got another decision than the first`);
    }
  }

  private resendsOf(message = ''): number {
    return this.person.resends.get(message) ?? 0;
  }
}
