/**
 * The permission rules that make OpenCode ask. The last rule that matches wins, and only rules in its
 * config reach sub-agents. A blanket `ask` there would turn every `deny` into a question, so each
 * persona gets its own rules once more, at the end, with `ask` in place of `allow`.
 */
import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import type { Profile } from '../../model/profile.ts';
import { EDITING_TOOLS } from './edits.ts';
import { type Config, type Persona, Rule } from './protocol.ts';
import { GUARD_COMMAND } from './shell-guard.ts';

/** By persona, permission and pattern, as OpenCode's config has them. */
export const AskingRules = z.record(
  z.string(),
  z.record(z.string(), z.record(z.string(), Rule.shape.action)),
);
export type AskingRules = z.infer<typeof AskingRules>;

type Table = Map<string, Map<string, Rule['action']>>;

const GUARDED = ['bash', 'edit', 'webfetch', 'websearch'];

/** To OpenCode `bash *` means `bash`. As a key of its own, it is merged in after the person's rules. */
const OURS = ' *';

const everywhere = (permission: string, action: Rule['action']): Rule => ({
  permission,
  pattern: '*',
  action,
});

/** Right for a config that sets no permissions and no MCP servers. */
export function usualRules(profile: Profile): AskingRules {
  const open = [everywhere('*', 'allow')];
  const shut = [everywhere('*', 'deny')];
  const explore = [...shut, ...['bash', 'webfetch', 'websearch'].map((tool) => everywhere(tool, 'allow'))];
  const own = {
    build: open,
    plan: open,
    general: open,
    explore,
    compaction: shut,
    summary: shut,
    title: shut,
  };
  return rulesFor(Object.entries(own), Object.keys(profile.mcp ?? {}), profile);
}

export function neededRules(personas: Persona[], config: Config, profile: Profile): AskingRules {
  const own = personas
    .filter((persona) => !isLeftOver(persona, config))
    .map(({ name, permission }): [string, Rule[]] => [
      Object.keys(config.agent).find((key) => config.agent[key]?.name === name) ?? name,
      permission.filter((rule) => !rule.permission.endsWith(OURS)),
    ]);
  return rulesFor(own, Object.keys(config.mcp), profile);
}

/** A managed config is merged in after Reeve's, and can still allow things. */
export function allowsUnasked({ permission }: Persona, config: Config): boolean {
  const rules = permission.map((rule) => ({ ...rule, permission: rule.permission.replace(/ \*$/, '') }));
  const table = tabulate(rules, guardedPermissions(Object.keys(config.mcp)));
  return [...table.values()].some((patterns) => [...patterns.values()].includes('allow'));
}

/** A conversation that began elsewhere can have rules of its own. They come after Reeve's, and cannot be removed. */
export function refuseOwnRules(rules: Rule[]): void {
  const allowing = rules.find(({ action }) => action === 'allow');
  if (!allowing) return;
  throw new Problem(
    'failed',
    `This conversation has a rule of its own that allows "${allowing.permission}", so OpenCode would not ask. Fork the session: the copy has no such rule.`,
  );
}

function rulesFor(personas: [string, Rule[]][], mcpServers: string[], profile: Profile): AskingRules {
  const forbidden = (profile.forbidTools ?? []).map((tool) => (EDITING_TOOLS.has(tool) ? 'edit' : tool));
  const entries = personas.map(([name, rules]) => {
    const table = tabulate(rules, guardedPermissions(mcpServers));
    // The person's own `edit: allow` or `ask` would lift plan mode's ban.
    for (const tool of name === 'plan' ? ['edit', ...forbidden] : forbidden)
      enter(table, everywhere(tool, 'deny'));
    // A list of the only commands allowed would deny the guard's, and with it every line.
    if ([...(table.get('bash')?.values() ?? [])].some((action) => action !== 'deny'))
      enter(table, { permission: 'bash', pattern: GUARD_COMMAND, action: 'ask' });
    const asking = [...table].map(([permission, patterns]) => [
      permission + OURS,
      Object.fromEntries(
        [...patterns].map(([pattern, action]) => [pattern, action === 'deny' ? action : 'ask']),
      ),
    ]);
    return [name, Object.fromEntries(asking)] as const;
  });
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** An MCP tool's permission is its server's name and its own. */
function guardedPermissions(mcpServers: string[]): string[] {
  return [...mcpServers.map((name) => `${name.replace(/[^\w-]/g, '_')}_*`).sort(), ...GUARDED];
}

/** What the rules come to for the guarded permissions, in an order that keeps their meaning. */
function tabulate(rules: Rule[], guarded: string[]): Table {
  const table: Table = new Map();
  for (const rule of rules) {
    const covered = guarded.filter((permission) => matches(permission, rule.permission));
    for (const permission of covered) enter(table, { ...rule, permission });
    // A denial such as `*_delete` may cut across an MCP server's tools.
    const mayOverlap = rule.action === 'deny' && /[*?]/.test(rule.permission) && rule.permission !== '*';
    const isNarrower = guarded.some((permission) => matches(rule.permission, permission));
    if (covered.length === 0 && (isNarrower || mayOverlap)) enter(table, rule);
  }
  return new Map([...table].sort(([a], [b]) => GUARDED.indexOf(a) - GUARDED.indexOf(b)));
}

function enter(table: Table, { permission, pattern, action }: Rule): void {
  const patterns = (pattern !== '*' && table.get(permission)) || new Map();
  patterns.delete(pattern);
  table.delete(permission);
  table.set(permission, patterns.set(pattern, action));
}

function matches(text: string, wildcard: string): boolean {
  const escaped = wildcard.replace(/[.+^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`^${escaped.replaceAll('*', '.*').replaceAll('?', '.')}$`, 's').test(text);
}

/** Rules for a persona that the person has since removed bring an empty one into being. */
function isLeftOver({ name, native }: Persona, config: Config): boolean {
  const entry = config.agent[name];
  if (!entry) return false;
  const { permission, options: _, ...own } = entry;
  const keys = Object.keys(permission);
  return (
    !native && Object.keys(own).length === 0 && keys.length > 0 && keys.every((key) => key.endsWith(OURS))
  );
}
