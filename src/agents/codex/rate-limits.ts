/** An account has a main limit, and some models have one of their own. Each report tells of only one of them. */
import { z } from 'zod';
import type { Clock } from '../../system/clock.ts';
import type { Emit } from '../contract.ts';
import { RateLimit } from './protocol.ts';
import type { Rpc } from './rpc.ts';

const MAIN = 'codex';
const ASK_AGAIN_MS = 60_000;

const Limits = z.object({ rateLimits: RateLimit });

export class RateLimits {
  private readonly known = new Map<string, RateLimit>();
  private askedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly rpc: Rpc,
    private readonly clock: Clock,
    private readonly model: () => string,
    private readonly emit: Emit,
  ) {}

  take(limit: RateLimit): void {
    this.remember(limit);
    // Of several limits in one answer Codex passes on only the last, which is not the main one.
    if ((limit.limitId ?? MAIN) === MAIN || this.clock.now() < this.askedAt + ASK_AGAIN_MS) return;
    this.askedAt = this.clock.now();
    this.rpc.read(Limits, 'account/rateLimits/read', {}).then(
      ({ rateLimits }) => this.remember(rateLimits),
      // Only a subscription can be asked.
      () => {},
    );
  }

  private remember(limit: RateLimit): void {
    if (!limit.primary && !limit.secondary) return;
    this.known.set(limit.limitId ?? MAIN, limit);
    const [fullest] = [...this.known]
      .filter(([id, other]) => id === MAIN || this.isOfModel(other))
      .flatMap(([, { primary, secondary }]) => [primary ?? [], secondary ?? []].flat())
      .sort((a, b) => b.usedPercent - a.usedPercent);
    if (!fullest) return;
    const { usedPercent, resetsAt } = fullest;
    const isOverage = usedPercent >= 100 && this.known.get(MAIN)?.credits?.hasCredits;
    this.emit({
      type: 'rate-limit',
      usedPercent,
      resetsAt: resetsAt ? resetsAt * 1000 : null,
      ...(isOverage && { isOverage }),
    });
  }

  private isOfModel({ limitId, limitName }: RateLimit): boolean {
    const plain = (name: string | null | undefined) => name?.toLowerCase().replace(/[^a-z\d]/g, '');
    return [limitId, limitName].map(plain).includes(plain(this.model()));
  }
}
