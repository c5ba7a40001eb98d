import { z } from 'zod';

export const MessageMode = z.enum(['steer', 'follow-up']);
export type MessageMode = z.infer<typeof MessageMode>;

export const Delivery = z.enum(['queued', 'sent', 'delivered', 'held', 'failed', 'uncertain']);
export type Delivery = z.infer<typeof Delivery>;

export const Message = z.object({
  id: z.string(),
  session: z.string(),
  text: z.string(),
  mode: MessageMode,
  delivery: Delivery,
  /** Why it is held, failed or uncertain, or no longer a steer. */
  note: z.string().nullable(),
  /** Orders the session's outbox; the lowest goes first. */
  position: z.number(),
  createdAt: z.number(),
});
export type Message = z.infer<typeof Message>;

/** It goes nowhere until the person releases, edits or removes it. */
export function waitsForPerson({ delivery }: Message): boolean {
  return delivery === 'held' || delivery === 'failed' || delivery === 'uncertain';
}

/** The agent does not have it, as far as anyone knows, so it may still be changed. */
export function isChangeable(message: Message): boolean {
  return message.delivery === 'queued' || waitsForPerson(message);
}
