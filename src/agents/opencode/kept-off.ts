/** What a trusted repository turns on and another config keeps off. OpenCode by itself would follow the repository. */
import { z } from 'zod';
import { limitsOf } from './config.ts';
import { isSwitchedOff, type Layers, loadedConfig, mcpServersIn, personasIn, switchedOff } from './layers.ts';
import type { Rule } from './protocol.ts';
import { decidingRule, rulesOf, type Sources } from './rule-lists.ts';
import { merge, type Table, tableIn } from './tables.ts';

const WAY_OUT =
  'Lift the restriction where it is written. To lift one of your global config for this project only, do so in a file that OPENCODE_CONFIG names here.';
const MCP_WAY_OUT =
  'Enable it where it is disabled, or for this project in an .opencode/opencode.json that git does not track.';

const Names = z.array(z.string()).catch([]);

/** `running` is the config that the server reports. */
export function keptOffWarnings(sources: Pick<Sources, 'layers' | 'environment'>, running: Table): string[] {
  const { layers } = sources;
  if (!layers.isLoaded) return [];
  const theirs = merge(...layers.repository);
  const servers = Object.entries(mcpServersIn(theirs))
    .filter(
      ([name, { enabled, disabled }]) =>
        (enabled === true || disabled === false) && isSwitchedOff(mcpServersIn(running)[name] ?? {}),
    )
    .map(([name]) => `the MCP server ${name}`);
  const personas = switchedOff(layers, personasIn)
    .filter((name) => [personasIn(theirs)[name]?.disable, personasIn(theirs)[name]?.disabled].includes(false))
    .map((name) => `the agent ${name}`);
  const others = [...personas, ...stillDenied(sources), ...stillLimited(layers, theirs)];
  const warning = (what: string, wayOut: string) =>
    `This repository turns on ${what}, which another of OpenCode's configs keeps off. ${wayOut}`;
  return [
    ...servers.map((server) => warning(server, MCP_WAY_OUT)),
    ...(others.length > 0 ? [warning(others.join(', '), WAY_OUT)] : []),
  ];
}

function stillDenied({ layers, environment }: Pick<Sources, 'layers' | 'environment'>): string[] {
  const merged = loadedConfig(layers);
  const names = Object.keys({ build: {}, ...personasIn(merged) }).flatMap((persona) => {
    const rulesIn = (config: Table) => rulesOf(config, persona, environment);
    const [own, all, theirs] = [rulesIn(layers.own), rulesIn(merged), layers.repository.map(rulesIn)];
    const isKeptOff = ({ permission, pattern, action }: Rule) => {
      const denies = (rules: Rule[]) => decidingRule(rules, permission, pattern)?.action === 'deny';
      return action !== 'deny' && !denies(all) && [own, ...theirs].some(denies);
    };
    return theirs
      .flat()
      .filter(isKeptOff)
      .map(({ permission, pattern }) =>
        pattern === '*' ? `the tool ${permission}` : `${permission} for "${pattern}"`,
      );
  });
  return [...new Set(names)];
}

function stillLimited(layers: Layers, theirs: Table): string[] {
  const [limits, merged] = [limitsOf(layers), loadedConfig(layers)];
  const dropped = (from: unknown, kept: unknown) =>
    Names.parse(from).filter((name) => !Names.parse(kept).includes(name));
  const providers = new Set([
    ...dropped(theirs.enabled_providers, limits.enabled_providers),
    ...dropped(limits.disabled_providers, merged.disabled_providers),
  ]);
  const tools = dropped(
    tableIn(limits.experimental).primary_tools,
    tableIn(merged.experimental).primary_tools,
  );
  const sharesMore = limits.share && theirs.share && ![limits.share, 'disabled'].includes(theirs.share);
  return [
    ...[...providers].map((name) => `the provider ${name}`),
    ...tools.map((name) => `the tool ${name} for sub-agents`),
    ...(sharesMore ? [`${theirs.share} sharing`] : []),
  ];
}
