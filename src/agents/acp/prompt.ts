import { readFile } from 'node:fs/promises';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { Image } from '../../model/message.ts';
import { type OutgoingMessage, Refusal } from '../contract.ts';
import type { Greeting } from './protocol.ts';

/** A message as content blocks. Rejects with a `Refusal` if the agent could not take all of it. */
export async function promptFor(name: string, greeting: Greeting, message: OutgoingMessage) {
  const { text, images = [] } = message;
  if (images.length > 0 && !greeting.agentCapabilities.promptCapabilities?.image) {
    throw new Refusal(`${name} takes no images. Send the message without them.`);
  }
  const blocks: ContentBlock[] = [{ type: 'text', text }];
  return [...blocks, ...(await Promise.all(images.map(imageBlock)))];
}

async function imageBlock({ name, path, mediaType }: Image): Promise<ContentBlock> {
  const data = await readFile(path, 'base64').catch(() => {
    throw new Refusal(`Reeve's copy of ${name} cannot be read. Attach it again.`);
  });
  return { type: 'image', data, mimeType: mediaType };
}

/** For an agent that takes no system prompt. */
export function instructionsBlock(instructions: string): ContentBlock {
  return { type: 'text', text: `<instructions>\n${instructions}\n</instructions>\n\n` };
}
