/** The person's messages on their way through a session's inbox, and the proof that the model has them. */
import { z } from 'zod';
import type { AgentCommand } from '../../../model/agent.ts';
import { type OutgoingMessage, Refusal } from '../../contract.ts';
import { base64Of } from '../../images.ts';
import { promptId, signature } from '../prompts.ts';
import { Commands } from '../protocol.ts';
import type { SessionContext } from '../thread.ts';
import type { Api } from './api.ts';
import { Inbox, type Message } from './protocol.ts';

/** Tells these prompts from those that went through version 1. */
const MARK = 'inbox';

const Skills = z.array(z.object({ id: z.string(), description: z.string().default('') }));

export class Prompts {
  /** Sent, and not known to be read. */
  private readonly unconfirmed: Set<string>;
  private readonly path: string;

  constructor(
    sessionID: string,
    unconfirmed: string[],
    private readonly context: SessionContext<Api>,
  ) {
    this.path = `/session/${sessionID}`;
    this.unconfirmed = new Set(unconfirmed);
  }

  async commands(): Promise<(AgentCommand & { isSkill: boolean })[]> {
    const { api } = this.context;
    const [commands, skills] = await Promise.all([
      api.read(Commands, '/command'),
      api.read(Skills, '/skill'),
    ]);
    return [
      ...commands.map(({ name, description }) => ({ name, description: description ?? '', isSkill: false })),
      ...skills
        .filter(({ id }) => !commands.some(({ name }) => name === id))
        .map(({ id, description }) => ({ name: id, description, isSkill: true })),
    ];
  }

  async commandIn(text: string): Promise<{ name: string; text: string; isSkill: boolean } | undefined> {
    const [, name, rest = ''] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
    const command = name ? (await this.commands()).find((known) => known.name === name) : undefined;
    return command && { name: command.name, text: rest, isSkill: command.isSkill };
  }

  /** OpenCode keeps them among its instructions, and tells the model when they differ from the last. */
  async state(terms: OutgoingMessage['terms']): Promise<void> {
    const path = `/experimental${this.path}/instructions/entries/reeve-terms`;
    if (terms) await this.context.api.call('PUT', path, { value: terms.text });
  }

  /** A steer is only left for the running turn to find. It can never start a turn by itself. */
  async post(message: OutgoingMessage, how: 'start' | 'steer', skill?: string): Promise<void> {
    this.unconfirmed.add(message.id);
    await this.context.api
      .call('POST', `${this.path}/prompt`, {
        // One that was taken back cannot be used again, so each attempt has its own.
        id: promptId(message.id, MARK, this.context.clock.now()),
        text: message.text,
        files: filesOf(message),
        skills: skill ? [{ id: skill }] : undefined,
        delivery: 'steer',
        resume: how === 'start',
      })
      .catch((error) => {
        if (error instanceof Refusal) this.unconfirmed.delete(message.id);
        throw error;
      });
  }

  /** It has been carried out when OpenCode answers, and any prompt that it makes has an id of OpenCode's. */
  async run(message: OutgoingMessage, { name, text }: { name: string; text: string }): Promise<void> {
    await this.context.api.call('POST', `${this.path}/command`, { name, text, files: filesOf(message) });
    this.context.emit({ type: 'delivered', message: message.id });
  }

  /** For what has moved from the inbox into the conversation. */
  take(promptID: string): void {
    const message = [...this.unconfirmed].find((id) => promptID.endsWith(signature(id)));
    if (!message) return;
    this.unconfirmed.delete(message);
    this.context.emit({ type: 'delivered', message });
  }

  /** For when the turn is over: what is left in the inbox would go out with the next prompt. */
  async takeBack(cause: 'missed' | 'dropped', history: () => Promise<Message[]>): Promise<void> {
    const { api, emit } = this.context;
    if (this.unconfirmed.size === 0 && cause === 'missed') return;
    const left = (await api.read(Inbox, `${this.path}/inbox`)).filter(({ type }) => type !== 'synthetic');
    for (const { id } of left) await api.call('DELETE', `${this.path}/inbox/${id}`);
    if (this.unconfirmed.size === 0) return;
    // OpenCode does not say whether it was in time to remove one.
    for (const { id } of await history()) this.take(id);
    for (const message of this.unconfirmed) {
      const wasLeft = left.some(({ id }) => id.endsWith(signature(message)));
      emit({ type: 'undelivered', message, cause: wasLeft ? cause : 'unknown' });
    }
    this.unconfirmed.clear();
  }
}

function filesOf({ images = [] }: OutgoingMessage) {
  return images.map((image) => ({
    name: image.name,
    uri: `data:${image.mediaType};base64,${base64Of(image)}`,
  }));
}
