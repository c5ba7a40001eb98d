/** What Reeve adds to the person's config. It travels in a variable, so none of their files changes. */

import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import type { McpServer, Profile } from '../../model/profile.ts';
import { parseJson } from '../../system/json.ts';
import type { AskingRules } from './rules.ts';

const Table = z.record(z.string(), z.unknown());

/** The value of OPENCODE_CONFIG_CONTENT, given the person's own. */
export function configContent(
  own: string | undefined,
  rules: AskingRules,
  { instructions, mcp = {} }: Profile,
  instructionsFile: string,
  plugin: unknown,
): string {
  const base = parseConfig(own ?? '');
  if (!base)
    throw new Problem('failed', 'OPENCODE_CONFIG_CONTENT is not a JSON object. Correct it, or unset it.');
  const added = {
    agent: mapValues(rules, (permission) => ({ permission })),
    mcp: mapValues(mcp, toMcpConfig),
    instructions: instructions ? [instructionsFile] : [],
    plugin: [plugin],
    // Otherwise a denial without a reason ends the turn.
    experimental: { continue_loop_on_deny: true },
  };
  return JSON.stringify(merge(base, added));
}

function toMcpConfig(server: McpServer): object {
  if ('url' in server) return { type: 'remote', url: server.url };
  return { type: 'local', command: [server.command, ...server.args], environment: server.env };
}

/** OpenCode takes comments and trailing commas. Null for what is no config. */
export function parseConfig(text: string): Record<string, unknown> | null {
  const keepStrings = (match: string) => (match.startsWith('"') ? match : '');
  const json = text
    .replace(/"(?:\\.|[^"\\])*"|\/\/.*|\/\*[\s\S]*?\*\//g, keepStrings)
    .replace(/"(?:\\.|[^"\\])*"|,(?=\s*[}\]])/g, keepStrings);
  return Table.safeParse(parseJson(json.trim() || '{}')).data ?? null;
}

function merge(own: unknown, added: unknown): unknown {
  if (Array.isArray(own) && Array.isArray(added)) return [...own, ...added];
  // `permission: "deny"` is short for `permission: { "*": "deny" }`.
  const base = Table.safeParse(typeof own === 'string' ? { '*': own } : own).data;
  const top = Table.safeParse(added).data;
  return base && top ? { ...base, ...mapValues(top, (value, key) => merge(base[key], value)) } : added;
}

function mapValues<A, B>(table: Record<string, A>, map: (value: A, key: string) => B): Record<string, B> {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key, map(value, key)]));
}
