import type { ReviewTarget } from '../../model/review.ts';
import { type Emit, type OpenOptions, type OutgoingMessage, Refusal } from '../contract.ts';
import type { Echoes } from './echoes.ts';
import type { Family } from './family.ts';
import type { HeldPlaceholders } from './held-placeholders.ts';
import { toInput, toReviewTarget } from './input.ts';
import { instruct } from './instructions.ts';
import type { Rpc } from './rpc.ts';
import type { TierFallback } from './tier.ts';
import type { Turns } from './turns.ts';

/** The calls that give a thread work, and so start a turn or steer one. */
export class Sender {
  constructor(
    private readonly rpc: Rpc,
    private readonly options: OpenOptions,
    private readonly family: Family,
    private readonly turns: Turns,
    private readonly echoes: Echoes,
    private readonly tier: TierFallback,
    private readonly placeholders: HeldPlaceholders,
    private readonly emit: Emit,
  ) {}

  async send(message: OutgoingMessage): Promise<void> {
    // The model takes no schema but that of an object.
    const outputSchema = message.schema?.type === 'object' ? message.schema : undefined;
    this.tier.outputSchema = outputSchema;
    if (message.terms?.areNew) await instruct(this.rpc, this.family.root.id, message.terms.text);
    await this.startTurn(() => this.deliver('turn/start', message, { outputSchema }));
  }

  async steer(message: OutgoingMessage): Promise<void> {
    const expectedTurnId = this.family.root.activeTurn;
    try {
      if (!expectedTurnId) throw new Refusal('no active turn');
      await this.deliver('turn/steer', message, { expectedTurnId });
    } catch (error) {
      // Errors differ only in their text.
      const missedItsTurn = error instanceof Refusal && /active turn|cannot steer/i.test(error.message);
      if (!missedItsTurn) throw error;
      this.emit({ type: 'undelivered', message: message.id, cause: 'missed' });
    }
  }

  async compact(): Promise<void> {
    await this.startTurn(() => this.rpc.call('thread/compact/start', { threadId: this.family.root.id }));
  }

  async review({ id }: OutgoingMessage, target: ReviewTarget): Promise<void> {
    const { root } = this.family;
    root.reviewMessage = id;
    await this.startTurn(() =>
      this.untilEchoed(
        id,
        this.rpc.call('review/start', { threadId: root.id, target: toReviewTarget(target) }),
      ),
    );
  }

  private async startTurn(call: () => Promise<unknown>): Promise<void> {
    this.placeholders.update(true);
    await this.turns.start(call).catch((error) => {
      this.placeholders.update();
      throw error;
    });
  }

  private async deliver(method: string, message: OutgoingMessage, params: object): Promise<void> {
    const { rpc } = this;
    const input = await toInput(rpc, this.options, message);
    const threadId = this.family.root.id;
    await this.untilEchoed(
      message.id,
      rpc.call(method, { ...params, threadId, input, clientUserMessageId: message.id }),
    );
  }

  private untilEchoed(message: string, accepted: Promise<unknown>): Promise<void> {
    return this.echoes.expect(message, accepted, () => this.family.root.activeTurn !== null);
  }
}
