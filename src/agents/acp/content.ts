/** The protocol's content blocks, as text and paths. */
import { fileURLToPath } from 'node:url';
import type { ContentBlock, ToolCallContent } from '@agentclientprotocol/sdk';

export function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
  return `[${pathOf(block) ?? uriOf(block) ?? block.type}]`;
}

/** The file on this machine that a block stands for. */
export function pathOf(block: ContentBlock): string | null {
  try {
    return fileURLToPath(uriOf(block) ?? '');
  } catch {
    return null;
  }
}

function uriOf(block: ContentBlock): string | null {
  if (block.type === 'resource') return block.resource.uri;
  return ('uri' in block && block.uri) || null;
}

/** A tool call's whole output. */
export function textContent(text: string): ToolCallContent[] {
  return [{ type: 'content', content: { type: 'text', text } }];
}
