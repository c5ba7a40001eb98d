/** The four tools. They only pass calls on: the supervisor decides what a session may do. */

import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import type { Params } from '../api/methods.ts';
import { ChildWishes, Instruction } from '../model/delegation.ts';
import { DELEGATION_SERVER } from '../model/delegation-tools.ts';
import { VERSION } from '../version.ts';
import type { SupervisorCalls } from './supervisor-calls.ts';
import { DESCRIPTIONS, delegated, sent, standing } from './wording.ts';

const { prompt, id, agent, model, checks, readOnly } = ChildWishes.shape;

/** Strict, so that a model which asks for more access learns that there is no such thing. */
const Wishes = z.strictObject({
  prompt: prompt.describe(
    'The whole task. The child sees nothing of this conversation: say what to do, where, and what to report.',
  ),
  id: id.describe('A short name for the child, such as fix-cart. By default it is made from the prompt.'),
  agent: agent.describe(
    'An agent or a profile, such as codex, claude or opencode. list_children names all. By default your own.',
  ),
  model: model.describe("One of that agent's models. Leave it out unless the user has named one."),
  checks: checks.describe('Shell commands that must pass, such as "npm test". It works until they do.'),
  readOnly: readOnly.describe('It only looks and answers, as for research or a review.'),
});
const OfChild = z.strictObject({ child: z.string().describe('Its id, as delegate returned it.') });
const Message = OfChild.extend({ text: Instruction.describe('What it should know or do.') });

const answer = (text: string) => ({ content: [{ type: 'text' as const, text }] });

/** The SDK gives the model the message of whatever a tool throws. */
export function createServer(supervisor: SupervisorCalls, parent: Params<'child/list'>): McpServer {
  const server = new McpServer({ name: DELEGATION_SERVER, version: VERSION });
  server.registerTool(
    'delegate',
    { description: DESCRIPTIONS.delegate, inputSchema: Wishes },
    async (wishes, { signal }) =>
      answer(delegated(await supervisor.call('child/start', { ...wishes, ...parent }, signal))),
  );
  server.registerTool(
    'send_to_child',
    { description: DESCRIPTIONS.send_to_child, inputSchema: Message },
    async ({ child, text }, { signal }) => {
      await supervisor.call('child/send', { child, text, ...parent }, signal);
      return answer(sent(child));
    },
  );
  server.registerTool(
    'list_children',
    { description: DESCRIPTIONS.list_children, annotations: { readOnlyHint: true } },
    async ({ signal }) => answer(standing(await supervisor.call('child/list', parent, signal))),
  );
  server.registerTool(
    'cancel_child',
    { description: DESCRIPTIONS.cancel_child, inputSchema: OfChild },
    async ({ child }, { signal }) => {
      await supervisor.call('child/cancel', { child, ...parent }, signal);
      return answer(`Cancelled ${child}.`);
    },
  );
  return server;
}
