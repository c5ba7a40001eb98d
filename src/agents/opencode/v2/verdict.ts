/** What the rules say about a permission, each of which the plugin raises. The strictest of the lists decides. */
import { isInside } from '../../../system/real-path.ts';
import type { Rule } from '../protocol.ts';
import {
  decidingRule,
  everywhere,
  furtherLists,
  matches,
  OUTSIDE,
  rulesOf,
  type Sources,
} from '../rule-lists.ts';
import { GUARD_COMMAND } from '../shell-guard.ts';
import type { Table } from '../tables.ts';
import type { Verdict } from '../verdict.ts';
import { ONLY_REEVE_ASKS } from './plugin.ts';

/** The session's mode has a say in all else, also in what a later version adds. */
const HARMLESS = new Set(['read', 'glob', 'grep', 'skill', 'subagent', 'question', 'todowrite']);

/** As version 2 reads the rules of version 1. */
const RENAMED = new Map([
  ['bash', 'shell'],
  ['task', 'subagent'],
  ...['write', 'patch', 'apply_patch'].map((tool) => [tool, 'edit'] as const),
]);

/** OpenCode's own, which a repository is not to lift. */
const DEFAULTS: Rule[] = [
  { permission: 'read', pattern: '*.env', action: 'ask' },
  { permission: 'read', pattern: '*.env.*', action: 'ask' },
  { permission: 'read', pattern: '*.env.example', action: 'allow' },
];

export interface Wanted {
  action: string;
  resources: string[];
  message?: string | null;
}

export interface Rulebook extends Sources {
  /** The configs that OpenCode has from a server, and Reeve cannot read itself. */
  remote: Table[];
  /** Where OpenCode itself sends the model to read: the output that it has cut short, and the skills. */
  readable: string[];
}

export function verdictOn(wanted: Wanted, persona: string | undefined, rulebook: Rulebook): Verdict {
  if (persona === undefined) return { type: 'ask' };
  const { action, resources, message } = wanted;
  const lists = listsFor(persona, rulebook);
  const found = resources.filter((resource) => action !== 'shell' || resource !== GUARD_COMMAND);
  const restricting = (found.length > 0 ? found : resources)
    .flatMap((resource) => lists.flatMap((rules) => decidingRule(rules, action, resource) ?? []))
    .filter((rule) => rule.action !== 'allow');
  const denial = restricting.find((rule) => rule.action === 'deny');
  // No rule can name a line that has no command, so that is left to the person.
  if (denial && found.length > 0) return { type: 'deny', rule: denial };
  // Without the mark, a plugin of the person's or a rule that is newer than the session calls for it.
  if (restricting.length > 0 || message !== ONLY_REEVE_ASKS) return { type: 'ask', rule: restricting[0] };
  // An edit or a command there is asked about next.
  const isReadable = (resource: string) => rulebook.readable.some((folder) => isInside(resource, folder));
  const isHarmless = HARMLESS.has(action) || (action === OUTSIDE && resources.every(isReadable));
  return { type: isHarmless ? 'allowed' : 'open' };
}

function listsFor(persona: string, rulebook: Rulebook): Rule[][] {
  const { layers, remote, environment } = rulebook;
  const own = [...remote, layers.own].flatMap((config) => rulesOf(config, persona, environment));
  return [[...DEFAULTS, ...own], ...furtherLists(persona, rulebook)].map(renamed);
}

/** What some config denies without exception. OpenCode is told, so that the model is not offered it. */
export function whollyDenied({ layers, profile, environment }: Sources): string[] {
  const lists = [layers.own, ...layers.repository].map((config) => rulesOf(config, '', environment));
  const forbidden = (profile.forbidTools ?? []).map((tool) => everywhere(tool, 'deny'));
  const names = [...lists, forbidden].map(renamed).flatMap((rules) =>
    rules.flatMap(({ permission, pattern, action }, index) => {
      const isException = (later: Rule) =>
        later.action !== 'deny' &&
        (matches(later.permission, permission) || matches(permission, later.permission));
      return action === 'deny' && pattern === '*' && !rules.slice(index).some(isException) ? permission : [];
    }),
  );
  return [...new Set(names)].sort();
}

function renamed(rules: Rule[]): Rule[] {
  return rules.map((rule) => ({ ...rule, permission: RENAMED.get(rule.permission) ?? rule.permission }));
}
