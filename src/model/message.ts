import { z } from 'zod';
import { LIMITS } from './limits.ts';
import { Id, Time } from './marks.ts';
import { ReviewTarget } from './review.ts';

export const MessageMode = z.enum(['steer', 'follow-up']);
export type MessageMode = z.infer<typeof MessageMode>;

export const Delivery = z.enum(['queued', 'sent', 'delivered', 'held', 'failed', 'uncertain']);
export type Delivery = z.infer<typeof Delivery>;

/** `path` is Reeve's own copy, and `name` what the person's file was called. */
export const Image = z.object({ name: z.string(), path: z.string(), mediaType: z.string() });
export type Image = z.infer<typeof Image>;

/** An image on its way from a client. */
export const Upload = z.object({ name: z.string().max(255), base64: z.string() });
export const Uploads = z.array(Upload).max(LIMITS.messageImages);
export type Upload = z.infer<typeof Upload>;

/** The part of Reeve that wrote a message which the person did not. */
export const Author = z.enum([
  'goal',
  'watchdog',
  'run',
  'approvals',
  'landing',
  'child',
  'parent',
  'review',
]);
export type Author = z.infer<typeof Author>;

export const Message = z.object({
  id: Id,
  session: Id,
  text: z.string(),
  images: z.array(Image).optional(),
  /** Makes it a review, which always has a read-only turn of its own. */
  review: ReviewTarget.optional(),
  from: Author.optional(),
  /** Gives it a read-only turn of its own. */
  readOnly: z.boolean().optional(),
  /** Gives it a turn of its own with this effort, after which the session's returns. */
  effort: z.string().optional(),
  /** A JSON Schema for the turn's answer, which an agent that can enforce one is given. */
  schema: z.record(z.string(), z.unknown()).optional(),
  /** The message whose turn a watchdog cut, and in whose place this one goes. */
  retryOf: Id.optional(),
  mode: MessageMode,
  delivery: Delivery,
  /** Why it is held, failed or uncertain, or no longer a steer. */
  note: z.string().nullable(),
  /** What the note says, where something is decided by it. */
  noteCause: z.enum(['session-failed', 'turn-interrupting']).optional(),
  /** Orders the session's outbox; the lowest goes first. */
  position: z.number(),
  createdAt: Time,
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

/** Begins a hand-off's first message, which goes out as the person's although Reeve wrote it. */
export const HANDOFF_OPENING = 'Take over this work from another agent';
