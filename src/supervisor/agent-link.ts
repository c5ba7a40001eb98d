import {
  type Agent,
  type AgentEvent,
  type Connection,
  type OpenOptions,
  type OutgoingMessage,
  Refusal,
} from '../agents/contract.ts';
import { describeError } from '../model/problem.ts';
import { directoryFault } from './directories.ts';
import { closed, openFailed } from './reducers/link.ts';
import { holdUnsent, markRefused, markUndelivered } from './reducers/outbox.ts';
import type { Effect, Reducer, Step } from './reducers/step.ts';
import { fail } from './reducers/turns.ts';

interface Owner {
  readonly cwd: string;
  openOptions(): OpenOptions;
  onEvent(event: AgentEvent): void;
  onResult(reducer: Reducer): void;
}

/** Carries out one session's effects, one at a time and in order, and hands back what came of them. */
export class AgentLink {
  private connection: Connection | null = null;
  private queue = Promise.resolve();

  constructor(
    private readonly agent: Agent,
    private readonly owner: Owner,
  ) {}

  run(effect: Effect): void {
    this.queue = this.queue
      .then(() => this.carryOut(effect))
      .catch((error) => this.owner.onResult((step) => effectFailed(step, effect, error)));
  }

  /** Resolves when every effect so far has been carried out. */
  settled(): Promise<void> {
    return this.queue;
  }

  private async carryOut(effect: Effect): Promise<void> {
    switch (effect.type) {
      case 'open':
        return this.open();
      case 'close':
        return this.close();
      case 'send':
        return this.send(effect.message);
      case 'steer':
        return this.connected().steer(effect.message);
      case 'compact':
        return this.connected().compact();
      case 'interrupt':
        return this.connection?.interrupt();
      case 'answer':
        return this.connection?.answer(effect.key, effect.decision);
    }
  }

  private async open(): Promise<void> {
    this.connection = await this.agent.open(this.owner.openOptions(), (event) => {
      if (event.type === 'lost') this.connection = null;
      this.owner.onEvent(event);
    });
  }

  private async send(message: OutgoingMessage): Promise<void> {
    const fault = directoryFault(this.owner.cwd);
    if (!fault) return this.connected().send(message);
    this.owner.onResult((step) => {
      holdUnsent(step, message.id, fault);
      fail(step, fault);
    });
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

function effectFailed(step: Step, effect: Effect, error: unknown): void {
  const reason = describeError(error);
  if (effect.type === 'open') {
    openFailed(step, reason);
    return;
  }
  if (effect.type === 'close') {
    step.update({ failure: reason, activity: reason });
    step.notice('error', reason);
    return;
  }
  // If the link is down, losing it has said all there is to say.
  if (step.session.link !== 'open') return;
  if (effect.type === 'send' || effect.type === 'steer') {
    if (error instanceof Refusal) markRefused(step, effect.message.id, reason);
    else markUndelivered(step, effect.message.id, 'unknown');
  }
  const neverBegan = step.session.turn !== null && step.session.turn.phase !== 'running';
  if ((effect.type === 'send' || effect.type === 'compact') && neverBegan) fail(step, reason);
  else step.notice('error', `Could not ${effect.type}: ${reason}`);
}
