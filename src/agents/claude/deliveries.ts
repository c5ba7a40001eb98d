/** Follows each message from the moment it is written to Claude Code until its fate is known. */

import { randomBytes, type UUID } from 'node:crypto';
import type { SDKUserMessage } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import type { Image } from '../../model/message.ts';
import { sha256 } from '../../system/sha256.ts';
import type { Emit, OutgoingMessage } from '../contract.ts';
import { base64Of } from '../images.ts';
import type { StoredConversation } from './formats/stored.ts';

const MediaType = z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);

/**
 * A message is `taken` once it has left Claude Code's queue, and `named` once it is said to be in a call to the
 * model. That is said before the call is made and before the history is written, so a kill can still lose it.
 */
type Stage = 'queued' | 'taken' | 'named';

export class Deliveries {
  /** By uuid. */
  private readonly pending = new Map<string, { id: string; stage: Stage }>();

  constructor(private readonly emit: Emit) {}

  get queued(): string[] {
    return [...this.pending].filter(([, { stage }]) => stage === 'queued').map(([uuid]) => uuid);
  }

  get unconfirmed(): string[] {
    return [...this.pending.values()].map(({ id }) => id);
  }

  track({ id, text, images = [] }: OutgoingMessage): SDKUserMessage {
    const content = images.length === 0 ? text : [...images.map(imageBlock), { type: 'text' as const, text }];
    const uuid = uuidFor(id);
    this.pending.set(uuid, { id, stage: 'queued' });
    return { type: 'user', uuid, parent_tool_use_id: null, message: { role: 'user', content } };
  }

  noteNamed(uuid: string): void {
    const message = this.pending.get(uuid);
    if (message) message.stage = 'named';
  }

  /** For when the model begins to reply, or the run has ended. */
  confirmNamed(): void {
    for (const [uuid, { stage }] of this.pending) if (stage === 'named') this.confirm(uuid);
  }

  /** For when there is a reply. A command that calls no model is echoed only after its output. */
  confirmTaken(): void {
    for (const [uuid, { stage }] of this.pending) if (stage !== 'queued') this.confirm(uuid);
  }

  follow(uuid: string, state: string): void {
    const message = this.pending.get(uuid);
    if (!message || state === 'queued') return;
    if (state === 'started') {
      if (message.stage === 'queued') message.stage = 'taken';
    } else if (message.stage === 'named') {
      this.confirm(uuid);
    } else {
      this.pending.delete(uuid);
      this.emit({
        type: 'undelivered',
        message: message.id,
        cause: message.stage === 'taken' ? 'unknown' : 'dropped',
      });
    }
  }

  /** For messages given to a process that has ended. What is not in its history is in no later input either. */
  reconcile(messages: string[], history: StoredConversation | null): void {
    const named = [...this.pending.values()].flatMap(({ id, stage }) => (stage === 'named' ? id : []));
    for (const message of messages) {
      const stem = stemFor(message);
      const cause = history && !named.includes(message) ? 'dropped' : 'unknown';
      if (history?.messages.some((uuid) => uuid.startsWith(stem))) this.emit({ type: 'delivered', message });
      else this.emit({ type: 'undelivered', message, cause });
    }
  }

  private confirm(uuid: string): void {
    const message = this.pending.get(uuid);
    this.pending.delete(uuid);
    if (message) this.emit({ type: 'delivered', message: message.id });
  }
}

/** The stem finds a message in the history. The rest is new each time, as Claude Code skips a uuid that it has seen. */
function uuidFor(message: string): UUID {
  return `${stemFor(message)}-${randomBytes(6).toString('hex')}`;
}

function stemFor(message: string): `${string}-${string}-${string}-${string}` {
  const hex = sha256(message);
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
