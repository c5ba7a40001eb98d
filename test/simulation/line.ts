/**
 * The adapter and the connection between the supervisor and one conversation. Calls, replies and events
 * each take their time, so a reply may come before or after what the call caused. It keeps to the contract.
 */
import {
  type AgentEvent,
  type Connection,
  type Emit,
  type OpenOptions,
  Refusal,
} from '../../src/agents/contract.ts';
import type { Capabilities } from '../../src/model/capabilities.ts';
import type { Decision } from '../../src/model/decision.ts';
import { modeFrom, type Settings } from '../../src/model/session.ts';
import type { Random } from '../rig/random.ts';
import { Conversation } from './conversation.ts';

export type Outgoing = { message: string; how: 'send' | 'steer' } | { key: string; decision: Decision };

export interface Circumstances {
  random: Random;
  note(text: string): void;
  /** A moment at which the supervisor may crash. Returns whether it still lives. */
  survives(moment: string): boolean;
  /** Told of each message and decision as it leaves the supervisor. */
  onOutgoing(session: string, outgoing: Outgoing): void;
  /** An agent that may write has read a message. */
  onWork?(session: string, cwd: string): void;
  onOpen?(options: OpenOptions): void;
  /** The agent is told to stop what it does. */
  onCut?(session: string): void;
}

interface Call {
  /** What is still to happen: its arrival, then its reply. */
  stages: (() => void)[];
  fail(error: Error): void;
}

export class Line {
  readonly conversation: Conversation;
  /** The agent works on where Reeve could not reach it, through no fault of Reeve's. */
  isOutOfReach = false;
  /** Its supervisor died, and no other has connected since. */
  isAbandoned = false;
  /** Calls take their time and may fail. */
  isRough = true;
  /** Those under which the agent works. */
  settings: Settings = {};
  hasHadFullAccess = false;
  private emit: Emit | null = null;
  private events: AgentEvent[] = [];
  private call: Call | null = null;

  constructor(
    readonly session: string,
    cwd: string,
    private readonly capabilities: Capabilities,
    private readonly around: Circumstances,
  ) {
    this.conversation = new Conversation(
      session,
      cwd,
      around.random,
      (event) => this.say(event),
      () => {
        if (this.settings.access !== 'read-only') around.onWork?.(session, cwd);
      },
    );
  }

  get isConnected(): boolean {
    return this.emit !== null;
  }

  /** Nothing is on its way, in either direction. */
  get isQuiet(): boolean {
    return this.events.length === 0 && !this.call;
  }

  async open(options: OpenOptions, emit: Emit): Promise<Connection> {
    this.around.onOpen?.(options);
    await this.carry('open', () => {
      this.isOutOfReach = this.mayFail();
      if (this.isOutOfReach) throw new Error('The agent did not start.');
      this.emit = emit;
      this.isAbandoned = false;
      this.adopt(options.settings);
      this.catchUp(options);
      this.deliver();
      this.advanceCall();
    });
    return this.connection(emit);
  }

  /** Moves the call that is under way one stage on. */
  advanceCall(): void {
    this.call?.stages.shift()?.();
  }

  /** All that it has said is heard, and its call moves on. */
  flow(): void {
    this.deliver();
    this.advanceCall();
  }

  failCall(error: Error): void {
    this.call?.fail(error);
    this.call = null;
  }

  deliver(count = Infinity): void {
    for (const event of this.events.splice(0, count)) {
      this.around.note(`${this.session} says ${JSON.stringify(event)}`);
      this.emit?.(event);
    }
  }

  /** The connection breaks, with some of its events unsent. An agent with a server of its own may work on. */
  disconnect(): void {
    const { emit, call } = this;
    if (!emit) return;
    this.deliver(this.around.random.below(this.events.length + 1));
    this.isOutOfReach = this.capabilities.survivesCrash && this.around.random.chance(0.5);
    this.hangUp(this.isOutOfReach);
    this.around.note(`${this.session} is lost`);
    emit({ type: 'lost', reason: 'The agent went away.' });
    call?.fail(new Error('The connection closed.'));
  }

  /** A call that had left the supervisor may still arrive. */
  supervisorDied(): void {
    this.isAbandoned = true;
    const hasLeft = this.emit && this.call?.stages.length === 2 && this.around.random.chance(0.5);
    if (hasLeft) this.advanceCall();
    this.hangUp(this.capabilities.survivesCrash);
  }

  kill(): void {
    this.hangUp(false);
  }

  private adopt(settings: Settings): void {
    this.settings = settings;
    this.hasHadFullAccess ||= settings.access === 'full';
  }

  private hangUp(worksOn: boolean): void {
    this.emit = null;
    this.events = [];
    this.call = null;
    if (!worksOn) this.conversation.halt();
  }

  private say(event: AgentEvent): void {
    if (this.emit) this.events.push(event);
  }

  private catchUp({ settings, unconfirmed }: OpenOptions): void {
    const { read, unread, raised, waiting, turn, lastOutcome, deeds, failedServers, background } =
      this.conversation;
    // Only some agents keep a history that proves what they have read.
    const hasHistory = this.capabilities.steer || this.capabilities.survivesCrash;
    this.say({ type: 'identified', agentSessionId: this.session });
    this.say({ type: 'mode', mode: modeFrom(settings, 'fake') });
    for (const message of unconfirmed.filter((id) => !unread.includes(id))) {
      const isProven = hasHistory && read.includes(message);
      this.say(
        isProven ? { type: 'delivered', message } : { type: 'undelivered', message, cause: 'unknown' },
      );
    }
    for (const request of raised.values()) {
      if (waiting.has(request.key) || !request.blocking) this.say({ type: 'request', request });
    }
    for (const item of deeds) this.say({ type: 'item', item });
    for (const server of failedServers) this.say({ type: 'mcp-failed', server, cause: '' });
    if (background.length > 0) this.say({ type: 'background', tasks: background });
    this.say({
      type: 'opened',
      turn: turn ? 'running' : hasHistory ? lastOutcome : null,
      openRequests: [...waiting.keys()],
      hasBackgroundWork: false,
    });
  }

  private connection(emit: Emit): Connection {
    const { conversation } = this;
    const call = async (name: string, arrive: () => void, outgoing?: Outgoing) => {
      if (this.emit !== emit) throw new Error('The connection closed.');
      if (name === 'interrupt' || name === 'close') this.around.onCut?.(this.session);
      await this.carry(name, arrive, outgoing);
    };
    const pass = (how: 'send' | 'steer', message: string) =>
      call(`${how} ${message}`, () => this.take(() => conversation[how](message)), { message, how });
    return {
      send: ({ id }) => pass('send', id),
      steer: ({ id }) => pass('steer', id),
      answer: (key, decision) =>
        call(`answer ${key}`, () => conversation.answer(key, decision), { key, decision }),
      interrupt: () => call('interrupt', () => conversation.interrupt()),
      compact: () => call('compact', () => conversation.compact()),
      configure: (settings) =>
        call('configure', () => {
          if (this.mayFail()) throw new Refusal('Those settings are refused.');
          this.adopt(settings);
          this.say({ type: 'mode', mode: modeFrom(settings, 'fake') });
          this.deliver();
        }),
      commands: async () => [],
      close: () =>
        call('close', () => {
          conversation.halt();
          this.deliver(this.isRough ? this.around.random.below(2 * this.events.length + 1) : Infinity);
          this.advanceCall();
          this.hangUp(false);
        }),
    };
  }

  /** A call that times out may or may not have taken effect. */
  private take(accept: () => void): void {
    if (this.mayFail()) throw new Refusal('The message is refused.');
    const timesOut = this.mayFail();
    if (!timesOut || this.around.random.chance(0.5)) accept();
    if (timesOut) throw new Error('The call timed out.');
  }

  private mayFail(): boolean {
    return this.isRough && this.around.random.chance(0.04);
  }

  private carry(name: string, arrive: () => void, outgoing?: Outgoing): Promise<void> {
    const { survives, note, onOutgoing, random } = this.around;
    return new Promise((resolve, fail) => {
      if (!survives(`before ${name}`)) return;
      note(`${this.session} is called: ${name}`);
      if (outgoing) onOutgoing(this.session, outgoing);
      let settle = resolve;
      const arrival = () => {
        note(`${this.session} gets ${name}`);
        try {
          arrive();
        } catch (error) {
          note(`${this.session} will reply: ${error}`);
          settle = () => fail(error);
        }
        survives(`after ${name} arrived`);
      };
      const reply = () => {
        this.call = null;
        settle();
      };
      const call = { stages: [arrival, reply], fail };
      this.call = call;
      if (!survives(`with ${name} on its way`)) return;
      while (this.call === call && (!this.isRough || random.chance(0.7))) this.advanceCall();
    });
  }
}
