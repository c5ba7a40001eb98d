/** Makes a client's calls at random, and keeps its own record of what it asked for and was promised. */
import type { Method } from '../../src/api/methods.ts';
import type { Decision } from '../../src/model/decision.ts';
import { NEVER } from '../../src/model/grant.ts';
import { isChangeable } from '../../src/model/message.ts';
import { inboxOf, type SessionRecord } from '../../src/model/overview.ts';
import type { Request } from '../../src/model/request.ts';
import type { Environment } from '../../src/system/environment.ts';
import type { Random } from '../rig/random.ts';
import { COMMANDS } from './conversation.ts';
import { AGENTS, type Machine } from './machine.ts';

export const GOAL_TURNS = 3;

export interface Given {
  command: string;
  deny: boolean;
  session: string | undefined;
  uses: number;
  expiresAt: number;
  isRevoked: boolean;
}

/** Each has a value of its own for one name, and a name that no other has. */
export const SHELLS: Environment[] = ['a', 'b', 'c', 'd', 'e'].map((name) => ({
  DATABASE_URL: name,
  [`ONLY_${name}`]: name,
}));

/** The same object for each attempt. */
export interface Call {
  method: Method;
  params: Record<string, unknown>;
  shell: Environment | undefined;
}

export interface Witness {
  onAttempt?(call: Call): void;
  onDone?(call: Call, result: unknown): void;
}

export class Person {
  /** Messages that were acknowledged, and that the person has not tried to remove. */
  readonly messages = new Set<string>();
  /** How often each message was asked for again while it was uncertain. */
  readonly resends = new Map<string, number>();
  /** By the request's id: each decision that was tried, and the one that was acknowledged. */
  readonly tried = new Map<string, Decision[]>();
  readonly decided = new Map<string, Decision>();
  /** By name. */
  readonly grants = new Map<string, Given>();
  /** The sessions that have at some time been told to ask nobody. */
  readonly unattended = new Set<string>();
  /** Every attempt at a call, whatever came of it. */
  readonly asked: Call[] = [];
  readonly witnesses: Witness[] = [];
  /** Those from which it calls, in turn. */
  shells: Environment[] = [];
  /** By the id of a fork or a successor, that of the session from which it was made. */
  readonly origins = new Map<string, string>();
  isPaused = false;
  private readonly calls: (() => void)[] = [];
  private readonly seen = new Map<string, Request>();

  constructor(
    private readonly machine: Machine,
    private readonly random: Random,
    private readonly note: (text: string) => void,
  ) {}

  addSession(wishes = {}): void {
    const [agent] = this.random.pick(AGENTS) ?? [];
    this.call('session/create', {
      agent,
      name: this.newName(),
      cwd: this.machine.cwd,
      text: this.newText(),
      ...wishes,
    });
  }

  /** By this it knows a session, though the answer to its call be lost. */
  newName(): string {
    return `s${this.calls.length}`;
  }

  move(): void {
    const { random, machine } = this;
    const record = random.pick(machine.view.records);
    if (!record) {
      this.addSession();
      return;
    }
    const session = record.session.id;
    const control = (method: Method) => () => this.call(method, { session });
    const draft = {
      objective: 'Finish it.',
      budget: { turns: GOAL_TURNS },
      follows: record.session.goal?.id,
    };
    random.act([
      [10, () => this.send(session)],
      [8, () => this.decideAny()],
      [5, () => this.changeMessage(record)],
      [4, () => random.pick(this.calls.slice(-4))?.()],
      [2.5, control('session/interrupt')],
      [1.5, control('session/stop')],
      [2.5, control('session/resume')],
      [1, control('session/retry')],
      [1, control('session/compact')],
      [1, () => this.call('session/set', { session, settings: { model: `m${random.below(2)}` } })],
      [1, () => this.setApprovals(session)],
      [3, () => this.grant(session)],
      [0.7, () => this.revoke()],
      [0.7, () => this.pause(!machine.view.paused)],
      [1.2, () => this.call('goal/set', { session, draft })],
      [0.7, control(random.pick(['goal/pause', 'goal/resume', 'goal/clear'] as const))],
      [machine.view.records.length < 2 ? 0.5 : 0, () => this.addSession()],
    ]);
  }

  /** It, and all from which it was made. */
  lineageOf(session: string): string[] {
    const origin = this.origins.get(session);
    return [session, ...(origin ? this.lineageOf(origin) : [])];
  }

  resumeAll(): void {
    this.call('session/resume-all', {});
  }

  decide({ id, kind, digest }: Request): void {
    const yes: Decision = kind === 'question' ? { type: 'answer', answers: [['A']] } : { type: 'approve' };
    const no: Decision = { type: 'deny', reason: this.random.chance(0.3) ? this.newText() : undefined };
    const decision = this.random.chance(0.6) ? yes : no;
    // One that names other content than the request's must do nothing.
    const isStale = this.random.chance(0.1);
    if (!isStale) this.tried.set(id, [...(this.tried.get(id) ?? []), decision]);
    const params = { request: id, decision, digest: isStale ? 'other' : digest };
    this.call('request/decide', params, { done: () => this.decided.set(id, decision) });
  }

  /** Sometimes from a second client, whose screen is out of date. */
  private decideAny(): void {
    const inbox = inboxOf(this.machine.view);
    for (const request of inbox) this.seen.set(request.id, request);
    const request = this.random.pick(this.random.chance(0.8) ? inbox : [...this.seen.values()]);
    if (request) this.decide(request);
  }

  send(session: string): void {
    const params = { session, text: this.newText(), mode: this.random.pick(['steer', 'follow-up']) };
    this.call('message/send', params, { done: ({ id }) => this.messages.add(id) });
  }

  private changeMessage({ session: { id: session }, outbox }: SessionRecord): void {
    const message = this.random.pick(this.random.chance(0.8) ? outbox.filter(isChangeable) : outbox)?.id;
    if (!message) return;
    const params = { session, message };
    const before = () => {
      const shown = this.machine.view.records
        .flatMap(({ outbox }) => outbox)
        .find(({ id }) => id === message);
      if (shown?.delivery === 'uncertain' || this.machine.isBehind)
        this.resends.set(message, (this.resends.get(message) ?? 0) + 1);
    };
    this.random.act([
      [4, () => this.call('message/release', params, { before })],
      [1, () => this.call('message/promote', params, { before })],
      [1, () => this.call('message/remove', params, { before: () => this.forget(message) })],
      [1, () => this.call('message/edit', { ...params, text: this.newText() })],
      [1, () => this.call('message/move', { ...params, direction: this.random.pick(['up', 'down']) })],
    ]);
  }

  private forget(message: string): void {
    this.messages.delete(message);
  }

  private grant(forSession: string): void {
    const { random, machine } = this;
    const name = `grant ${this.grants.size}`;
    const command = random.pick(COMMANDS) ?? '';
    const [deny, uses] = [random.chance(0.15), 1 + random.below(2)];
    const session = random.chance(0.5) ? forSession : undefined;
    const always = random.chance(0.25);
    const expiresAt = always ? NEVER : machine.clock.now() + (random.chance(0.5) ? 61_000 : 3_600_000);
    const given = { command, deny, session, uses: always ? Infinity : uses, expiresAt, isRevoked: false };
    this.grants.set(name, given);
    const scope = session ? { session } : { [random.chance(0.5) ? 'dir' : 'repo']: machine.cwd };
    const terms = always ? { always } : { expiresAt, ...(!deny && { uses }) };
    this.call('grant/add', { name, cover: { type: 'command', command }, deny, ...scope, ...terms });
  }

  private setApprovals(session: string): void {
    const approvals = this.random.pick(['granted', 'ask']);
    if (approvals === 'granted') this.unattended.add(session);
    this.call('session/set', { session, settings: { approvals } });
  }

  private revoke(): void {
    const grant = this.random.pick(this.machine.view.grants);
    const given = this.grants.get(grant?.name ?? '');
    // That of a fork is a copy.
    if (!grant || !given || (grant.session ?? undefined) !== given.session) return;
    this.call('grant/revoke', { grant: grant.id }, { done: () => Object.assign(given, { isRevoked: true }) });
  }

  pause(paused: boolean): void {
    const before = () => {
      this.isPaused &&= paused;
    };
    const done = () => {
      this.isPaused = paused;
    };
    this.call('grant/pause', { paused }, { before, done });
  }

  /** No two are alike, so a text that is stored twice is a call that took effect twice. */
  private newText(): string {
    return `Text ${this.calls.length}.`;
  }

  call(method: Method, params: object, { before = () => {}, done = (_: { id: string }) => {} } = {}) {
    const callId = `call${this.calls.length}`;
    const call = { method, params, shell: this.shells[this.calls.length % this.shells.length] };
    const onDone = (result) => {
      done(result);
      for (const witness of this.witnesses) witness.onDone?.(call, result);
    };
    const attempt = () => {
      this.note(`${callId}: ${method} ${JSON.stringify(params)}`);
      this.asked.push(call);
      for (const witness of this.witnesses) witness.onAttempt?.(call);
      before();
      void this.machine.call(method, params, callId, onDone, call.shell);
    };
    this.calls.push(attempt);
    attempt();
  }
}
