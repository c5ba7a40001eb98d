/**
 * The permission rules that make OpenCode ask. The last rule that matches wins, and only rules in its
 * config reach sub-agents. A blanket `ask` there would turn every `deny` into a question, so each
 * persona gets the person's own rules once more, at the end, with `ask` in place of `allow`, and then
 * what the further lists restrict. Where one list of rules cannot say what several do, it asks, and
 * `verdict.ts` answers.
 */
import { isDeepStrictEqual } from 'node:util';
import { Problem } from '../../model/problem.ts';
import type { Rule } from './protocol.ts';
import { matches, OUTSIDE } from './rule-lists.ts';
import { GUARD_COMMAND } from './shell-guard.ts';

type Patterns = [pattern: string, action: Rule['action']][];

/** By permission and pattern, as OpenCode's config has them. */
export type AskingRules = Record<string, Record<string, Rule['action']>>;

export interface Lists {
  own: Rule[];
  further: Rule[][];
}

const GUARDED = ['bash', 'edit', 'webfetch', 'websearch'];

/** To OpenCode `bash *` means `bash`. As a key of its own, it is merged in after the person's rules. */
const OURS = ' *';
/** Names no tool. It shows where Reeve's rules begin. */
export const MARK = `reeve-rules${OURS}`;

export function askingRules({ own, further }: Lists, mcpServers: string[]): AskingRules {
  const guarded = guardedPermissions(mcpServers);
  const restricting = [...own, ...further.flat().filter(({ action }) => action !== 'allow')];
  const lastSaid = (name: string) => restricting.findLastIndex((rule) => matches(name, rule.permission));
  const literals = (name: string) => name.replace(/[*?]/g, '').length;
  const wanted = permissionsToRestate({ own, further }, guarded).sort();
  // The rules for a plain name are complete, so they come after all wildcards.
  const names = [
    ...wanted.filter(isWildcard).sort((a, b) => lastSaid(a) - lastSaid(b) || literals(a) - literals(b)),
    ...wanted.filter((name) => !isWildcard(name)),
  ];
  const entries = names.map((name) => {
    const mustAsk = name === OUTSIDE || isWildcard(name) || isGuarded(name, mcpServers);
    const patterns = narrowed(
      patternsFor(
        name,
        own.filter((rule) => !isForToolOutput(rule)),
      ),
      further.map((list) => patternsFor(name, list)),
      mustAsk,
    );
    // A list of the only commands allowed would deny the guard's, and with it every line.
    if (name === 'bash' && patterns.some(([, action]) => action !== 'deny'))
      patterns.push([GUARD_COMMAND, 'ask']);
    return [name + OURS, Object.fromEntries(patterns)];
  });
  return Object.fromEntries([[MARK, { '*': 'deny' }], ...entries]);
}

/** Whether the session's mode has a say in it. */
export function isGuarded(permission: string, mcpServers: string[]): boolean {
  return guardedPermissions(mcpServers).some((guarded) => matches(permission, guarded));
}

/** A persona's rules as a server reports them, without Reeve's. */
export function withoutOurs(rules: Rule[]): Rule[] {
  const ours = oursIn(rules);
  return rules.filter((rule) => !ours.includes(rule));
}

/** A managed config or a plugin comes after Reeve's, and a config that has Reeve's keys can reorder them. */
export function areInForce(asking: AskingRules, rules: Rule[]): boolean {
  const ours = oursIn(rules);
  const given = Object.entries(asking).flatMap(([permission, patterns]) =>
    Object.entries(patterns).map(([pattern, action]) => ({ permission, pattern, action })),
  );
  const later = rules.slice(rules.findIndex(({ permission }) => permission === MARK));
  const lifts = (rule: Rule) => rule.action === 'allow' && !ours.includes(rule) && !isForToolOutput(rule);
  return isDeepStrictEqual(ours, given) && !later.some(lifts);
}

export function isOurs(permission: string): boolean {
  return permission.endsWith(OURS);
}

/** OpenCode always lets a persona read the output that it has cut short. */
function isForToolOutput({ permission, pattern, action }: Rule): boolean {
  return permission === OUTSIDE && action === 'allow' && pattern.endsWith('/opencode/tool-output/*');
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

function isWildcard(name: string): boolean {
  return /[*?]/.test(name);
}

function oursIn(rules: Rule[]): Rule[] {
  const start = rules.findLastIndex(({ permission }) => permission === MARK);
  return start < 0 ? [] : rules.slice(start).filter(({ permission }) => isOurs(permission));
}

/** An MCP tool's permission is its server's name and its own. */
function guardedPermissions(mcpServers: string[]): string[] {
  return [...mcpServers.map((name) => `${name.replace(/[^\w-]/g, '_')}_*`), ...GUARDED];
}

/** Any other permission is left as the person's own config has it. */
function permissionsToRestate({ own, further }: Lists, guarded: string[]): string[] {
  // A denial such as `*_delete` may cut across an MCP server's tools.
  const cutsAcross = own.filter(
    ({ permission, action }) => action === 'deny' && isWildcard(permission) && permission !== '*',
  );
  const wanted = [...guarded, ...[...cutsAcross, ...further.flat()].map(({ permission }) => permission)];
  const named = [...wanted, ...own.map(({ permission }) => permission), ...READING];
  return [...new Set(named)].filter((name) => wanted.some((wide) => matches(name, wide)));
}

/** Named, so that a wildcard does not make OpenCode ask about each of them. */
const READING = ['read', 'glob', 'grep', 'list', 'lsp', 'task', 'todowrite', 'skill'];

/** What a list comes to for one permission. */
function patternsFor(name: string, rules: Rule[]): Patterns {
  const covering = rules.filter(({ permission }) => matches(name, permission));
  return inEffect(covering.map(({ pattern, action }) => [pattern, action]));
}

/** It allows nothing that any of the lists restricts, and denies nothing unless one of them does. */
function narrowed(own: Patterns, further: Patterns[], mustAsk: boolean): Patterns {
  const asking = (patterns: Patterns): Patterns =>
    patterns.map(([pattern, action]) => [pattern, action === 'deny' ? action : 'ask']);
  const restrictions = further.flatMap((patterns) => {
    const first = patterns.findIndex(([, action]) => (mustAsk ? action === 'deny' : action !== 'allow'));
    return first < 0 ? [] : asking(patterns.slice(first));
  });
  const withoutException = [own, ...further].flatMap((patterns) =>
    patterns.slice(patterns.findLastIndex(([, action]) => action !== 'deny') + 1),
  );
  const all = inEffect([...(mustAsk ? asking(own) : own), ...restrictions, ...withoutException]);
  // What only repeats the first rule would make the rules of two directories differ for nothing.
  const firstOther = all.findIndex(([, action]) => action !== all[0]?.[1]);
  return all[0]?.[0] === '*' ? [all[0], ...(firstOther < 0 ? [] : all.slice(firstOther))] : all;
}

function inEffect(patterns: Patterns): Patterns {
  const isOverridden = (pattern: string, index: number) =>
    patterns.some(([later], place) => place > index && (later === '*' || later === pattern));
  return patterns.filter(([pattern], index) => !isOverridden(pattern, index));
}
