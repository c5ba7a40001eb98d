import type { ContentBlock } from '@agentclientprotocol/sdk';
import { type OutgoingMessage, Refusal } from '../contract.ts';
import { base64Of } from '../images.ts';
import type { Greeting } from './protocol.ts';

/** A message as content blocks. Throws a `Refusal` if the agent could not take all of it. */
export function promptFor(name: string, greeting: Greeting, message: OutgoingMessage): ContentBlock[] {
  const { text, images = [] } = message;
  if (images.length > 0 && !greeting.agentCapabilities.promptCapabilities?.image) {
    throw new Refusal(`${name} takes no images. Send the message without them.`);
  }
  return [
    { type: 'text', text },
    ...images.map((image) => ({ type: 'image' as const, data: base64Of(image), mimeType: image.mediaType })),
  ];
}

/** For an agent that takes no system prompt. */
export function instructionsBlock(instructions: string): ContentBlock {
  return { type: 'text', text: `<instructions>\n${instructions}\n</instructions>\n\n` };
}
