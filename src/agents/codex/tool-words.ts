/** The plain line for each of Codex's own tools. Any other is shown by its type and fields. */
import { z } from 'zod';
import { formatDuration } from '../../model/format.ts';
import { type CallWords, fetches, reads, searchesWeb, titled } from '../retrievals.ts';
import type { AnyItem } from './protocol.ts';

const WebAction = z
  .object({ url: z.string().nullish(), query: z.string().nullish(), queries: z.array(z.string()).nullish() })
  .catch({});

const SUBAGENT_CALLS = new Map(
  Object.entries({
    spawnAgent: 'Start a sub-agent',
    sendInput: 'Message to a sub-agent',
    sendMessage: 'Message to a sub-agent',
    followupTask: 'Further task for a sub-agent',
    resumeAgent: 'Resume a sub-agent',
    wait: 'Wait for sub-agents',
    closeAgent: 'Close a sub-agent',
    interruptAgent: 'Interrupt a sub-agent',
    listAgents: 'List the sub-agents',
  }),
);

export function subagentCallWords(tool: string, prompt: string | null | undefined): CallWords {
  return titled(SUBAGENT_CALLS.get(tool) ?? tool, prompt);
}

export function plainItemWords(item: AnyItem): CallWords {
  switch (item.type) {
    case 'webSearch': {
      const { url, query, queries } = WebAction.parse(item.action);
      return url ? fetches(url) : searchesWeb(query || queries?.join(', ') || item.query);
    }
    case 'imageView':
      return reads(item.path, '/');
    case 'sleep':
      return titled('Wait', typeof item.durationMs === 'number' && formatDuration(item.durationMs));
    case 'dynamicToolCall':
      return titled('Tool', item.namespace, item.tool);
    default:
      return {};
  }
}
