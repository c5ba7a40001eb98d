import { z } from 'zod';
import { encode } from '../api/wire.ts';
import type { Cancel, Clock } from '../system/clock.ts';

const HOLD_MS = 1000;
/** These change all the time while an agent works, and nobody waits for them. */
const CHATTER = new Set([
  'activity',
  'turn',
  'context',
  'tokens',
  'costUsd',
  'partialCost',
  'turnSpent',
  'work',
  'goal',
  'subagents',
]);

const Change = z.looseObject({
  type: z.string(),
  session: z.string().optional(),
  rateLimit: z.looseObject({ agent: z.string() }).optional(),
  fields: z.record(z.string(), z.unknown()).optional(),
});
type Change = z.infer<typeof Change>;

const Notification = z.object({
  params: z.object({ event: z.looseObject({ type: z.string(), changes: z.array(Change).optional() }) }),
});

/**
 * Spares a link the chatter of working sessions: such changes are merged, and sent once a second. Anything
 * else takes them along at once, so a reply never overtakes what its call has changed.
 */
export class ChangeBatcher {
  private readonly held = new Map<string, Change>();
  private cancel: Cancel | undefined;
  private seq = 0;

  constructor(
    private readonly clock: Clock,
    private readonly write: (line: string) => void,
  ) {}

  pass(text: string, message: unknown): void {
    const event = Notification.safeParse(message).data?.params.event;
    if (event?.type === 'overview-changed' && event.changes?.every(isChatter)) {
      for (const change of event.changes) this.hold(change);
      return;
    }
    if (event?.type !== 'transcript-changed') this.flush();
    if (event) this.notify(event);
    else this.write(text);
  }

  flush(): void {
    this.cancel?.();
    this.cancel = undefined;
    if (this.held.size > 0) this.notify({ type: 'overview-changed', changes: [...this.held.values()] });
    this.held.clear();
  }

  private hold(change: Change): void {
    const key = change.session ?? `${change.type}:${change.rateLimit?.agent}`;
    const fields = change.fields && { ...this.held.get(key)?.fields, ...change.fields };
    this.held.set(key, { ...change, fields });
    this.cancel ??= this.clock.after(HOLD_MS, () => this.flush());
  }

  private notify(event: object): void {
    this.write(encode({ method: 'event', params: { seq: ++this.seq, event } }));
  }
}

function isChatter({ type, fields = {} }: Change): boolean {
  if (type === 'today' || type === 'rate-limit') return true;
  return type === 'session-changed' && Object.keys(fields).every((field) => CHATTER.has(field));
}
