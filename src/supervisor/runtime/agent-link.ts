import { type AgentEvent, type Connection, type Emit, Refusal } from '../../agents/contract.ts';
import type { Checkout } from '../../git/git.ts';
import { reviewDiff } from '../../git/review-diff.ts';
import type { AgentCommand } from '../../model/agent.ts';
import type { Message } from '../../model/message.ts';
import { describeError } from '../../model/problem.ts';
import { closed } from '../step/link.ts';
import { configured, effectFailed, notSent, overtaken } from '../step/results.ts';
import type { Effect, Reducer } from '../step/step.ts';
import { directoryFault } from './directories.ts';

interface Owner {
  readonly cwd: string;
  checkout(): Checkout;
  open(profileChanged: boolean, emit: Emit): Promise<Connection>;
  /** `isLatest` tells, whenever it is asked, whether no later connection has been asked for. */
  onEvent(event: AgentEvent, isLatest: () => boolean): void;
  onResult(reducer: Reducer): void;
}

const REVIEW_BRIEF =
  'Change nothing. Read the surrounding code as needed, and report real defects, worst first, each with its file and line.';

/** Carries out one session's effects, one at a time and in order, and hands back what came of them. */
export class AgentLink {
  private connection: Connection | null = null;
  private queue = Promise.resolve();

  private latestOpen: Effect | undefined;
  /** By the message's id, until an attempt succeeds. */
  private readonly latestAttempts = new Map<string, Effect>();

  constructor(private readonly owner: Owner) {}

  run(effect: Effect): void {
    if (effect.type === 'open') this.latestOpen = effect;
    if ('message' in effect) this.latestAttempts.set(effect.message.id, effect);
    this.queue = this.queue.then(async () => {
      try {
        await this.carryOut(effect);
        if ('message' in effect && this.isLatest(effect)) this.latestAttempts.delete(effect.message.id);
      } catch (error) {
        this.owner.onResult((step) =>
          this.isLatest(effect) ? effectFailed(step, effect, error) : overtaken(step, effect),
        );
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

  async commands(): Promise<AgentCommand[]> {
    await this.effectsDone();
    return (await this.connection?.commands()) ?? [];
  }

  /**
   * An effect can be overtaken before it is done. A session that is stopped and started while it opens has
   * another open waiting, and a message that missed its turn may be on its way again. Only the last one counts.
   */
  private isLatest(effect: Effect): boolean {
    if ('message' in effect) return this.latestAttempts.get(effect.message.id) === effect;
    return effect.type !== 'open' || effect === this.latestOpen;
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
        return this.connected().steer(effect.message);
      case 'compact':
        return this.connected().compact();
      case 'interrupt':
        return this.connection?.interrupt();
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
      if (event.type === 'background') hasListedBackground = true;
      // What is on record may be of a process that went down with the last supervisor.
      if (event.type === 'opened' && !hasListedBackground) emit({ type: 'background', tasks: [] });
      this.owner.onEvent(event, () => this.isLatest(effect));
    };
    this.connection = await this.owner.open(effect.profileChanged, emit);
  }

  private async send(message: Message): Promise<void> {
    const fault = directoryFault(this.owner.cwd);
    if (fault) return this.owner.onResult((step) => notSent(step, message.id, fault));
    const connection = this.connected();
    if (!message.review) return connection.send(message);
    if (connection.review) return connection.review(message, message.review);
    // A read-only agent without a sandbox can run no command, so it is handed the diff.
    const diff = await reviewDiff(this.owner.checkout(), message.review).catch((error) => {
      throw new Refusal(describeError(error));
    });
    return connection.send({ id: message.id, text: `${message.text}. ${REVIEW_BRIEF}\n\n${diff}` });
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
