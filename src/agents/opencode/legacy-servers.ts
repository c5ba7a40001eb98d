/**
 * The servers that Reeve 0.1 has left running. It kept no record of who was on which, and gave them another
 * plugin and other rules. A session stays on one only until its turn is over.
 */
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { type Environment, omit } from '../../system/environment.ts';
import { parseJson } from '../../system/json.ts';
import type { AgentHost } from '../contract.ts';
import { mapValues } from '../map-values.ts';
import type { Seat } from '../shared-server.ts';
import type { Api } from './api.ts';
import { reachServer } from './launch.ts';
import type { Rule } from './protocol.ts';
import type { ServerReport } from './rulebook.ts';
import { isOurs, MARK } from './rules.ts';

const GuardEntry = z.tuple([
  z.string(),
  z.object({ reeveShellGuard: z.string(), restore: z.record(z.string(), z.string().nullable()) }),
]);

export function isLegacy(key: string, { files }: AgentHost): boolean {
  return existsSync(join(files, `${key}.js`));
}

export function removeLegacyFiles(key: string, { files }: AgentHost): void {
  for (const ending of ['js', 'md']) rmSync(join(files, `${key}.${ending}`), { force: true });
}

/** The one on which the conversation is at work. */
export async function findLegacySeat(sessionID: string, cwd: string, host: AgentHost): Promise<Seat | null> {
  for (const server of host.processes.running().filter(({ key }) => isLegacy(key, host))) {
    const api = await reachServer(server, cwd, host);
    // A server that has just ended, or that cannot load the directory, has none of its work.
    if (api && (await isAtWork(api, sessionID).catch(() => false)))
      return { key: server.key, isOutdated: true };
  }
  return null;
}

async function isAtWork(api: Api, sessionID: string): Promise<boolean> {
  const busy = await api.read(z.record(z.string(), z.unknown()), ({ session }) => session.status());
  if (sessionID in busy) return true;
  const children = await api.read(z.array(z.object({ id: z.string() })), ({ session }) =>
    session.children({ sessionID }),
  );
  return children.some(({ id }) => id in busy);
}

/** With the marks by which Reeve now knows its own plugin and rules. */
export function fromLegacy({ config, personas }: ServerReport): ServerReport {
  const plugin = config.plugin.map((entry) => {
    const guard = GuardEntry.safeParse(entry).data;
    return guard ? [guard[0], { reeve: guard[1].reeveShellGuard }] : entry;
  });
  return {
    config: { ...config, plugin },
    personas: personas.map((persona) => ({ ...persona, permission: marked(persona.permission) })),
  };
}

function marked(rules: Rule[]): Rule[] {
  const start = rules.findIndex(({ permission }) => isOurs(permission));
  const mark: Rule = { permission: MARK, pattern: '*', action: 'deny' };
  return start < 0 ? rules : [...rules.slice(0, start), mark, ...rules.slice(start)];
}

const SET_FOR_THE_SERVER = [
  'OPENCODE_CONFIG_CONTENT',
  'OPENCODE_SERVER_USERNAME',
  'OPENCODE_SERVER_PASSWORD',
  'OPENCODE_EXPERIMENTAL_PLAN_MODE',
  'OPENCODE_DISABLE_PROJECT_CONFIG',
];

const Table = z.record(z.string(), z.unknown());
const Content = z.looseObject({
  plugin: z.array(z.unknown()),
  instructions: z.array(z.string()),
  agent: z.record(
    z.string(),
    z.looseObject({
      permission: z.union([Table, z.string().transform((action) => ({ '*': action }))]).optional(),
    }),
  ),
  mcp: Table,
  experimental: Table,
});

/** A server's variables as the person had them. */
export function legacyVariables(server: Environment): Environment {
  const content = Content.safeParse(parseJson(server.OPENCODE_CONFIG_CONTENT ?? '')).data;
  const [file = '', { restore = {} } = {}] = GuardEntry.safeParse(content?.plugin.at(-1)).data ?? [];
  const own = omit(server, [...SET_FOR_THE_SERVER, ...Object.keys(restore)]);
  for (const [name, value] of Object.entries(restore)) if (value !== null) own[name] = value;
  const inline = content && ownContent(content, basename(file, '.js'));
  return inline ? { ...own, OPENCODE_CONFIG_CONTENT: JSON.stringify(inline) } : own;
}

/** What the person had in the variable, which may well restrict. The MCP servers of a profile cannot be told from theirs, and stay. */
function ownContent(content: z.infer<typeof Content>, key: string): object | undefined {
  const { plugin, instructions, agent, mcp, experimental, ...rest } = content;
  const { continue_loop_on_deny: _, ...ownExperimental } = experimental;
  const personas = mapValues(agent, ({ permission = {}, ...persona }) => {
    const rules = Object.entries(permission).filter(([name]) => !isOurs(name));
    return { ...persona, ...withoutEmpty({ permission: Object.fromEntries(rules) }) };
  });
  const own = {
    ...rest,
    ...withoutEmpty({
      plugin: plugin.slice(0, -1),
      instructions: instructions.filter((path) => basename(path) !== `${key}.md`),
      agent: withoutEmpty(personas),
      mcp,
      experimental: ownExperimental,
    }),
  };
  return Object.keys(own).length > 0 ? own : undefined;
}

function withoutEmpty(tables: Record<string, object>): object {
  return Object.fromEntries(Object.entries(tables).filter(([, table]) => Object.keys(table).length > 0));
}
