/** All the rules that hold in one directory, persona by persona: foreseen from the files, then learnt from a server. */
import { Problem } from '../../model/problem.ts';
import { isInside } from '../../system/real-path.ts';
import { loadedConfig, mcpServersIn, personasIn, switchedOff } from './layers.ts';
import type { Config, Persona, Rule } from './protocol.ts';
import { BUILT_IN, foreseenRules, furtherLists, OUTSIDE, type Sources } from './rule-lists.ts';
import {
  type AskingRules,
  areInForce,
  askingRules,
  isGuarded,
  isOurs,
  type Lists,
  withoutOurs,
} from './rules.ts';

/** By the persona's key in the config. */
export type RulesByPersona = Record<string, AskingRules>;

/** What a server says about one directory. */
export interface ServerReport {
  config: Config;
  personas: Persona[];
}

interface PersonaLists extends Lists {
  key: string;
  /** What OpenCode has made of all of its config here, Reeve's rules included. */
  reported: Rule[];
}

export interface Rulebook {
  /** By the persona's name. */
  byPersona: Map<string, PersonaLists>;
  mcpServers: string[];
}

export function foresee(sources: Sources): RulesByPersona {
  const { layers, profile } = sources;
  const config = loadedConfig(layers);
  const off = switchedOff(layers, personasIn);
  const keys = Object.keys({ ...BUILT_IN, ...personasIn(config) }).filter((key) => !off.includes(key));
  const mcpServers = [
    ...Object.keys({ ...mcpServersIn(config), ...profile.mcp }),
    ...switchedOff(layers, mcpServersIn),
  ];
  return byKey(
    keys.map((key) => [
      key,
      askingRules({ own: foreseenRules(key, sources), further: furtherLists(key, sources) }, mcpServers),
    ]),
  );
}

/** `elsewhere` is of a directory with no settings, so it has the person's own rules, wherever they come from. */
export function readRulebook(here: ServerReport, elsewhere: ServerReport, sources: Sources): Rulebook {
  const own = new Map(keyed(elsewhere, sources).map(({ key, permission }) => [key, withoutOurs(permission)]));
  const byPersona = keyed(here, sources).map(({ key, name, permission }): [string, PersonaLists] => [
    name,
    {
      key,
      reported: permission,
      own: own.get(key) ?? foreseenRules(key, sources),
      further: furtherLists(key, sources),
    },
  ]);
  return { byPersona: new Map(byPersona), mcpServers: Object.keys(here.config.mcp) };
}

/** `root` is that of the working tree. */
export function neededRules({ byPersona, mcpServers }: Rulebook, root: string): RulesByPersona {
  return byKey(
    [...byPersona.values()].map((lists) => {
      const further = [...lists.further, unforeseen(lists, mcpServers, root)];
      return [lists.key, askingRules({ own: lists.own, further }, mcpServers)];
    }),
  );
}

export function holds(rules: RulesByPersona, { byPersona }: Rulebook): boolean {
  return [...byPersona.values()].every(({ key, reported }) => areInForce(rules[key] ?? {}, reported));
}

/** Whatever else the repository has done to the rules, as through a plugin or a reference, is asked about. */
function unforeseen({ own, further, reported }: PersonaLists, mcpServers: string[], root: string): Rule[] {
  const loaded = withoutOurs(reported);
  const outside = (rules: Rule[]) => {
    const known = new Set(rules.map(textOf));
    return (rule: Rule) => !known.has(textOf(rule));
  };
  // OpenCode allows the folders of the repository's skills, which need no leave.
  const isMoot = ({ permission, pattern }: Rule) => permission === OUTSIDE && isInside(pattern, root);
  const added = loaded.filter(outside([...own, ...further.flat()]));
  const dropped = own.filter(({ action }) => action !== 'allow').filter(outside(loaded));
  const isRestated = ({ permission }: Rule) => further.flat().some((rule) => rule.permission === permission);
  return [...added, ...dropped.filter((rule) => !isRestated(rule))]
    .filter((rule) => !isGuarded(rule.permission, mcpServers) && !isMoot(rule))
    .map((rule) => ({ ...rule, action: 'ask' }));
}

function textOf({ permission, pattern, action }: Rule): string {
  return JSON.stringify([permission, pattern, action]);
}

function keyed({ personas, config }: ServerReport, { layers }: Sources): (Persona & { key: string })[] {
  const twin = personas.find(({ name }, index) => personas.findIndex((other) => other.name === name) < index);
  if (twin)
    throw new Problem(
      'failed',
      `Two of OpenCode's agents are named ${twin.name}, so their rules cannot be told apart. Rename one.`,
    );
  const defined = personasIn(loadedConfig(layers));
  const keyOf = (name: string) => Object.keys(config.agent).find((key) => config.agent[key]?.name === name);
  return personas
    .filter((persona) => persona.name in defined || !isLeftOver(persona, config))
    .map((persona) => ({ ...persona, key: keyOf(persona.name) ?? persona.name }));
}

function byKey(entries: [string, AskingRules][]): RulesByPersona {
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Rules for a persona that does not exist in this directory bring an empty one into being. */
function isLeftOver({ name, native }: Persona, config: Config): boolean {
  const entry = config.agent[name];
  if (!entry) return false;
  const { permission, options: _, ...own } = entry;
  const keys = Object.keys(permission);
  return !native && Object.keys(own).length === 0 && keys.length > 0 && keys.every(isOurs);
}
