/** Follows each message from the moment it is written to Claude Code until its fate is known. */

import { createHash, randomBytes, type UUID } from 'node:crypto';
import type { SDKUserMessage } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import type { Image } from '../../model/message.ts';
import type { Emit, OutgoingMessage } from '../contract.ts';
import { base64Of } from '../images.ts';
import type { StoredConversation } from './stored.ts';

const MediaType = z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);

export class Deliveries {
  /** By uuid. A message is `taken` once it has left Claude Code's queue. */
  private readonly pending = new Map<string, { id: string; isTaken: boolean }>();

  constructor(private readonly emit: Emit) {}

  get queued(): string[] {
    return [...this.pending].filter(([, { isTaken }]) => !isTaken).map(([uuid]) => uuid);
  }

  get unconfirmed(): string[] {
    return [...this.pending.values()].map(({ id }) => id);
  }

  track({ id, text, images = [] }: OutgoingMessage): SDKUserMessage {
    const content = images.length === 0 ? text : [...images.map(imageBlock), { type: 'text' as const, text }];
    const uuid = uuidFor(id);
    this.pending.set(uuid, { id, isTaken: false });
    return { type: 'user', uuid, parent_tool_use_id: null, message: { role: 'user', content } };
  }

  confirm(uuid: string): void {
    const message = this.pending.get(uuid);
    this.pending.delete(uuid);
    if (message) this.emit({ type: 'delivered', message: message.id });
  }

  /** For when there is a reply. A command that calls no model is echoed only after its output. */
  confirmTaken(): void {
    for (const [uuid, { isTaken }] of this.pending) if (isTaken) this.confirm(uuid);
  }

  follow(uuid: string, state: string): void {
    const message = this.pending.get(uuid);
    if (!message || state === 'queued') return;
    if (state === 'started') {
      message.isTaken = true;
      return;
    }
    this.pending.delete(uuid);
    this.emit({ type: 'undelivered', message: message.id, cause: message.isTaken ? 'unknown' : 'dropped' });
  }

  /** For messages given to a process that has ended. What is not in its history is in no later input either. */
  settle(messages: string[], history: StoredConversation | null): void {
    for (const message of messages) {
      const stem = stemFor(message);
      if (history?.messages.some((uuid) => uuid.startsWith(stem))) this.emit({ type: 'delivered', message });
      else this.emit({ type: 'undelivered', message, cause: history ? 'dropped' : 'unknown' });
    }
  }
}

/** The stem finds a message in the history. The rest is new each time, as Claude Code skips a uuid that it has seen. */
function uuidFor(message: string): UUID {
  return `${stemFor(message)}-${randomBytes(6).toString('hex')}`;
}

function stemFor(message: string): `${string}-${string}-${string}-${string}` {
  const hex = createHash('sha256').update(message).digest('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(12, 15)}-8${hex.slice(15, 18)}`;
}

function imageBlock(image: Image) {
  const source = {
    type: 'base64',
    media_type: MediaType.parse(image.mediaType),
    data: base64Of(image),
  } as const;
  return { type: 'image', source } as const;
}
