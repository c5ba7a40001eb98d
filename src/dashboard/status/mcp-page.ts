/** A session's MCP servers, as its agent reports them. */

import type { McpStatus } from '../../model/agent.ts';
import { plural } from '../../model/format.ts';
import type { Style } from '../../terminal/styled.ts';
import { backKey, withSession } from '../core/action.ts';
import { call, type Effect } from '../core/change.ts';
import { after } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { whenConnected } from '../machines/machines.ts';
import { type PagingVerb, paging } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';
import { type ReportRow, reportBody } from './report.ts';

declare module '../core/view.ts' {
  interface PageStates {
    /** In place of the servers, why they are not known. Null until the supervisor has answered. */
    mcp: { session: string; scroll: number; servers: McpStatus[] | string | null };
  }
  interface ActionIds {
    mcp: PagingVerb | 'open' | 'close';
  }
}

const AGAIN_MS = 1000;

const STATES: Record<McpStatus['state'], [words: string, style?: Style]> = {
  connected: ['connected', theme.good],
  starting: ['starting', theme.working],
  failed: ['failed', theme.bad],
  'needs-login': ['not logged in', theme.attention],
  off: ['off', theme.quiet],
  unreported: ['no word from the agent'],
};

function serverRow({ name, state, tools, cause }: McpStatus): ReportRow {
  const [words, style] = STATES[state];
  return [name, [words, tools && plural(tools, 'tool'), cause].filter(Boolean).join(' · '), style];
}

function noteOn(scene: Scene, session: string, servers: McpStatus[]): string | undefined {
  if (!recordOf(scene, session)?.session.capabilities.mcpFailures)
    return 'This agent does not report on its MCP servers. Reeve knows only those of a profile in config.toml.';
  return servers.length === 0
    ? "It has none. Add them in the agent's own settings, or in a profile in config.toml."
    : undefined;
}

function readServers(session: string): Effect {
  const know = ({ view: { focus, notice } }: Scene, servers: McpStatus[] | string) => ({
    notice,
    ...(focus.type === 'mcp' && focus.session === session && { focus: { ...focus, servers } }),
  });
  return call('session/mcp', { session }, { done: know, failed: know });
}

export const mcpPage: Page<'mcp'> = {
  keymaps: [
    { groups: [{ title: 'MCP servers', actions: [...paging('mcp'), backKey('mcp.close', 'Go back')] }] },
  ],
  openers: [
    {
      id: 'mcp.open',
      keys: [],
      title: 'MCP servers, and how each stands',
      palette: true,
      run: whenConnected(
        withSession((_, { session }) => ({
          focus: { type: 'mcp', session: session.id, scroll: 0, servers: null },
        })),
      ),
    },
  ],
  errands: {
    readServers(_, { session, servers }) {
      const isSettling =
        Array.isArray(servers) && servers.some(({ state }) => state === 'starting' || state === 'unreported');
      return servers === null || isSettling
        ? after(isSettling ? AGAIN_MS : 0, servers, readServers(session))
        : null;
    },
  },
  body(scene, focus) {
    const { session, servers } = focus;
    const content = Array.isArray(servers)
      ? { rows: servers.map(serverRow), note: noteOn(scene, session, servers) }
      : { rows: [], note: servers ?? 'Asking the agent…' };
    return reportBody(scene, focus, { title: 'MCP servers of', ...content });
  },
  wheel: { moves: 'mcp' },
};
