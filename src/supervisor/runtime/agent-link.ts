import {
  type AgentEvent,
  type Connection,
  type Emit,
  type OpenOptions,
  Refusal,
} from '../../agents/contract.ts';
import type { Checkout } from '../../git/git.ts';
import { reviewDiff } from '../../git/review-diff.ts';
import type { AgentCommand, McpStatus } from '../../model/agent.ts';
import type { Message } from '../../model/message.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { type Cancel, type Clock, every } from '../../system/clock.ts';
import { type OwnedProcess, suspendedIn } from '../../system/processes.ts';
import { closed } from '../step/link.ts';
import { configured, effectFailed, notSent, overtaken } from '../step/results.ts';
import type { Effect, Reducer } from '../step/step.ts';
import { noteSuspension } from '../step/suspension.ts';
import { directoryFault } from './directories.ts';
import { ToldTerms } from './terms.ts';

interface Owner {
  session(): Session;
  readonly clock: Clock;
  checkout(): Checkout;
  open(given: Pick<OpenOptions, 'profileChanged' | 'onProcess'>, emit: Emit): Promise<Connection>;
  /** `isLatest` tells, whenever it is asked, whether no later connection has been asked for. */
  onEvent(event: AgentEvent, isLatest: () => boolean): void;
  onResult(reducer: Reducer): void;
}

const SUSPENSION_LOOK_MS = 1500;

const REVIEW_BRIEF =
  'Change nothing. Read the surrounding code as needed, and report real defects, worst first, each with its file and line.';

/** Carries out one session's effects, one at a time and in order, and hands back what came of them. */
export class AgentLink {
  private connection: Connection | null = null;
  private queue = Promise.resolve();
  private process: OwnedProcess | undefined;
  private readonly onSuspended = new Set<(pids: number[]) => void>();

  private readonly terms = new ToldTerms();
  private lastCommands: AgentCommand[] = [];
  private latestOpen: Effect | undefined;
  /** By the message's id, until an attempt succeeds. */
  private readonly latestAttempts = new Map<string, Effect>();

  constructor(private readonly owner: Owner) {}

  run(effect: Effect): void {
    if (effect.type === 'open') this.latestOpen = effect;
    if ('message' in effect) this.latestAttempts.set(effect.message.id, effect);
    this.queue = this.queue.then(async () => {
      const stopLooking = this.lookForSuspension(effect);
      try {
        await this.carryOut(effect);
        if ('message' in effect && this.isLatest(effect)) this.latestAttempts.delete(effect.message.id);
      } catch (error) {
        this.terms.forget();
        this.owner.onResult((step) =>
          this.isLatest(effect) ? effectFailed(step, effect, error) : overtaken(step, effect),
        );
      } finally {
        stopLooking();
      }
    });
  }

  /** Resolves when every effect so far has been carried out, and those that followed from them. */
  async effectsDone(): Promise<void> {
    for (let awaited: unknown; awaited !== this.queue; ) {
      awaited = this.queue;
      await awaited;
    }
  }

  /** As `effectsDone`, but resolves early with the agent's pids if that is found suspended. The effects stay queued. */
  effectsDoneOrSuspended(): Promise<number[] | null> {
    return new Promise((resolve) => {
      this.onSuspended.add(resolve);
      void this.effectsDone().then(() => {
        this.onSuspended.delete(resolve);
        resolve(null);
      });
    });
  }

  /** Of an agent that is not running, those that it last named. */
  async commands(): Promise<AgentCommand[]> {
    await this.effectsDone();
    this.lastCommands = (await this.connection?.commands()) ?? this.lastCommands;
    return this.lastCommands;
  }

  async mcpStatus(): Promise<McpStatus[]> {
    await this.effectsDone();
    if (!this.connection)
      throw new Problem(
        'conflict',
        'Its agent is not running, and neither are its MCP servers. Resume it first.',
      );
    if (!this.connection.mcpStatus) throw new Problem('usage', 'Ask for that where the session runs.');
    return this.connection.mcpStatus();
  }

  /**
   * An effect can be overtaken before it is done. A session that is stopped and started while it opens has
   * another open waiting, and a message that missed its turn may be on its way again. Only the last one counts.
   */
  private isLatest(effect: Effect): boolean {
    if ('message' in effect) return this.latestAttempts.get(effect.message.id) === effect;
    return effect.type !== 'open' || effect === this.latestOpen;
  }

  /** Only while an effect is slow, so an agent that answers costs nothing. */
  private lookForSuspension({ type }: Effect): Cancel {
    if (type === 'open') this.process = undefined;
    // Closing ends any process but a server, be it suspended or not.
    else if (!this.process || (type === 'close' && !this.process.args)) return () => {};
    let wasSuspended = false;
    const note = (pids: number[]) => {
      if (wasSuspended || pids.length > 0) this.owner.onResult((step) => noteSuspension(step, pids));
      wasSuspended = pids.length > 0;
      if (wasSuspended) for (const tell of this.onSuspended) tell(pids);
    };
    const stop = every(
      this.owner.clock,
      SUSPENSION_LOOK_MS,
      () => this.process && note(suspendedIn(this.process)),
    );
    return () => {
      stop();
      note([]);
    };
  }

  private async carryOut(effect: Effect): Promise<void> {
    switch (effect.type) {
      case 'open':
        return this.open(effect);
      case 'close':
        return this.close();
      case 'configure':
        await this.connected().configure(effect.settings);
        return this.owner.onResult(configured);
      case 'send':
        return this.send(effect.message);
      case 'steer':
        return this.connected().steer({
          ...effect.message,
          terms: this.terms.forSteer(this.owner.session()),
        });
      case 'compact':
        return this.connected().compact();
      case 'interrupt':
        return this.interrupt();
      case 'stop-background':
        return this.stopBackground(effect.id);
      case 'answer':
        return this.connection?.answer(effect.key, effect.decision);
      default:
        return effect satisfies never;
    }
  }

  private async open(effect: Extract<Effect, { type: 'open' }>): Promise<void> {
    let hasListedBackground = false;
    const emit: Emit = (event) => {
      if (event.type === 'lost' || event.type === 'released') this.connection = null;
      this.terms.hear(event);
      if (event.type === 'background') hasListedBackground = true;
      // What is on record may be of a process that went down with the last supervisor.
      if (event.type === 'opened' && !hasListedBackground) emit({ type: 'background', tasks: [] });
      this.owner.onEvent(event, () => this.isLatest(effect));
    };
    const onProcess = (process: OwnedProcess) => {
      this.process = process;
    };
    this.connection = await this.owner.open({ profileChanged: effect.profileChanged, onProcess }, emit);
  }

  private async send(message: Message): Promise<void> {
    const fault = directoryFault(this.owner.session());
    if (fault) return this.owner.onResult((step) => notSent(step, message.id, fault));
    const connection = this.connected();
    if (message.review && connection.review) return connection.review(message, message.review);
    const terms = this.terms.forTurn(this.owner.session(), message.text);
    if (!message.review) return connection.send({ ...message, terms });
    // A read-only agent without a sandbox can run no command, so it is handed the diff.
    const diff = await reviewDiff(this.owner.checkout(), message.review).catch((error) => {
      throw new Refusal(describeError(error));
    });
    return connection.send({ id: message.id, text: `${message.text}. ${REVIEW_BRIEF}\n\n${diff}`, terms });
  }

  private async interrupt(): Promise<void> {
    const { elsewhere, turn } = this.owner.session();
    // The turn that was meant is over, and the person has begun another in their terminal.
    if (elsewhere && turn?.begun && turn.phase !== 'interrupting') return;
    await this.connection?.interrupt();
  }

  private async stopBackground(id: string): Promise<void> {
    const connection = this.connected();
    if (!connection.stopBackground) throw new Refusal('Stop it where the session runs.');
    await connection.stopBackground(id);
  }

  private async close(): Promise<void> {
    try {
      await this.connection?.close();
    } finally {
      this.connection = null;
      this.owner.onResult(closed);
    }
  }

  private connected(): Connection {
    if (!this.connection) throw new Refusal('The agent has gone away. Resume the session.');
    return this.connection;
  }
}
