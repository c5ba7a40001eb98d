/** Calls of Reeve's own tools to delegate, under whichever name an agent gives an MCP tool. */
import { z } from 'zod';
import { DELEGATION_SERVER, DELEGATION_TOOLS, type DelegationTool } from '../model/delegation-tools.ts';
import type { Profile } from '../model/profile.ts';
import type { RequestContent } from '../model/request.ts';
import { type CallWords, titled } from './retrievals.ts';

const BY_NAME = new Map(
  DELEGATION_TOOLS.flatMap((tool) =>
    [
      ...['.', '_', '-', '/'].map((separator) => `${DELEGATION_SERVER}${separator}${tool}`),
      `mcp__${DELEGATION_SERVER}__${tool}`,
      `${tool} (${DELEGATION_SERVER} MCP Server)`,
    ].map((name): [string, DelegationTool] => [name, tool]),
  ),
);

const Text = z.string().optional().catch(undefined);
const Input = z.object({ id: Text, agent: Text, prompt: Text, child: Text, text: Text }).catch({});

/** `--delegate` was the person's yes to these. A deny grant, or a rule of theirs in the agent, still holds. */
export function isDelegationCall({ delegates }: Profile, content: RequestContent): boolean {
  return (
    Boolean(delegates) && content.kind === 'tool' && BY_NAME.has(content.tool) && content.extras.length === 0
  );
}

/** Nothing for any other tool. */
export function delegationWords(name: string, input: unknown): CallWords {
  const tool = BY_NAME.get(name);
  if (!tool) return {};
  const { id, agent, prompt, child = 'a child', text } = Input.parse(input);
  switch (tool) {
    case 'delegate':
      return titled(['Delegate', id, agent && `to ${agent}`].filter(Boolean).join(' '), prompt);
    case 'send_to_child':
      return titled(`Message to ${child}`, text);
    case 'list_children':
      return titled('See how the children stand');
    case 'cancel_child':
      return titled(`Cancel ${child}`);
  }
}
