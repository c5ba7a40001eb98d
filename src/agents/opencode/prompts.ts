/** The person's messages on their way into OpenCode, and the proof that the model has them. */

import type { AgentCommand } from '../../model/agent.ts';
import { sha256 } from '../../system/sha256.ts';
import type { OutgoingMessage } from '../contract.ts';
import { base64Of } from '../images.ts';
import { type Call, unlessNotFound } from './api.ts';
import { modelId, type PromptSettings } from './models.ts';
import { Commands, type Message, type MessageInfo } from './protocol.ts';
import type { SessionContext } from './thread.ts';

/** Stand in a prompt's id, and tell Reeve's prompts from those of OpenCode itself. */
const STARTS = 'reeve';
const STEERS = 'steer';
const MARK_AT = 'msg_'.length + 12;

export class Prompts {
  /** Sent, and not known to be read. */
  private readonly unconfirmed: Set<string>;
  /** The ids of the stored prompts that no reply has followed, oldest first. */
  private unread: string[] = [];
  private readonly seen = new Set<string>();

  constructor(
    private readonly sessionID: string,
    unconfirmed: string[],
    private readonly context: SessionContext,
  ) {
    this.unconfirmed = new Set(unconfirmed);
  }

  get hasUnconfirmed(): boolean {
    return this.unconfirmed.size > 0;
  }

  async commands(): Promise<AgentCommand[]> {
    const commands = await this.context.api.read(Commands, (client) => client.command.list());
    return commands.map(({ name, description }) => ({ name, description: description ?? '' }));
  }

  async commandIn(text: string): Promise<{ command: string; arguments: string } | null> {
    const [, command, rest = ''] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
    const isKnown = command && (await this.commands()).some(({ name }) => name === command);
    return isKnown ? { command, arguments: rest } : null;
  }

  /** The call that starts a turn with the message. */
  async starting(
    message: OutgoingMessage,
    choice: PromptSettings,
  ): Promise<{ call: Call; isCommand: boolean }> {
    const command = await this.commandIn(message.text);
    const { images, prompt } = this.compose(message, choice, STARTS);
    const call: Call = ({ session }) =>
      command
        ? session.command({ ...prompt, ...command, model: modelId(choice.model), parts: images })
        : session.promptAsync(prompt);
    return { call, isCommand: command !== null };
  }

  /** Only stores the message, for the running turn to find. It can never start a turn by itself. */
  joining(message: OutgoingMessage, choice: PromptSettings): Call {
    const { prompt } = this.compose(message, choice, STEERS);
    return ({ session }) => session.prompt({ ...prompt, noReply: true });
  }

  /** For a message that OpenCode has refused. */
  forget({ id }: OutgoingMessage): void {
    this.unconfirmed.delete(id);
  }

  take(info: MessageInfo): void {
    if (info.role === 'user') {
      // A prompt is announced again whenever its summary changes.
      if (!this.seen.has(info.id)) this.unread.push(info.id);
      this.seen.add(info.id);
    } else if (!info.summary) {
      this.seen.add(info.parentID);
      for (const read of this.unread.splice(0, this.unread.indexOf(info.parentID) + 1)) {
        const message = this.confirm(read);
        if (message) this.context.emit({ type: 'delivered', message });
      }
    }
  }

  /**
   * For when the turn is over. An unread prompt would go out with the next one, and an unfinished
   * compaction would take the next one's place, so both are removed from the history. Returns what is left.
   */
  async takeBack(history: Message[], cause: 'missed' | 'dropped'): Promise<Message[]> {
    const isSummarized = (id: string) =>
      history.some(
        ({ info }) => info.role === 'assistant' && info.parentID === id && info.finish && !info.error,
      );
    const compactions = history
      .filter(({ info, parts }) => parts.some(({ type }) => type === 'compaction') && !isSummarized(info.id))
      .map(({ info }) => info.id);
    const summaries = history.filter(
      ({ info }) => info.role === 'assistant' && compactions.includes(info.parentID),
    );
    for (const { info } of history) this.take(info);
    const unread = this.unread.filter(
      (id) => id.startsWith(STARTS, MARK_AT) || id.startsWith(STEERS, MARK_AT),
    );
    const removed = [...summaries.map(({ info }) => info.id), ...compactions, ...unread];
    for (const messageID of removed) {
      await this.context.api
        .call(({ session }) => session.deleteMessage({ sessionID: this.sessionID, messageID }))
        .catch(unlessNotFound);
      const message = this.confirm(messageID);
      if (message) this.context.emit({ type: 'undelivered', message, cause });
    }
    this.unread = [];
    for (const message of this.unconfirmed)
      this.context.emit({ type: 'undelivered', message, cause: 'unknown' });
    this.unconfirmed.clear();
    return history.filter(({ info }) => !removed.includes(info.id));
  }

  private confirm(promptId: string): string | undefined {
    const message = [...this.unconfirmed].find((id) => promptId.endsWith(signature(id)));
    if (message) this.unconfirmed.delete(message);
    return message;
  }

  private compose(
    { id, text, images: attached = [], terms }: OutgoingMessage,
    choice: PromptSettings,
    mark: string,
  ) {
    const images = attached.map((image) => ({
      type: 'file' as const,
      mime: image.mediaType,
      filename: image.name,
      url: `data:${image.mediaType};base64,${base64Of(image)}`,
    }));
    this.unconfirmed.add(id);
    const messageID = promptId(id, mark, this.context.clock.now());
    const parts = [{ type: 'text' as const, text }, ...images];
    // No `format` for a schema: once a prompt has one, OpenCode can never again list the session's messages.
    const prompt = { ...choice, sessionID: this.sessionID, messageID, parts, system: terms?.text };
    return { images, prompt };
  }
}

export function startsTurn({ id }: { id: string }): boolean {
  return id.startsWith(STARTS, MARK_AT);
}

export function isSteer({ id }: { id: string }): boolean {
  return id.startsWith(STEERS, MARK_AT);
}

/** Begins with the time, as OpenCode's own ids do, and ends so that it can be found again after a crash. */
export function promptId(message: string, mark: string, now: number): string {
  const time = (BigInt(now) * 0x1000n).toString(16).slice(-12);
  return `msg_${time}${mark}${signature(message)}`;
}

export function signature(message: string): string {
  return sha256(message).slice(0, 9);
}
