/** What Reeve adds to the person's config. It travels in a variable, so none of their files changes. */

import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import type { McpServer } from '../../model/profile.ts';
import type { Environment } from '../../system/environment.ts';
import { mapValues } from '../map-values.ts';
import { inlineConfig } from './config-files.ts';
import { type Layers, loadedConfig, mcpServersOff, personasIn, switchedOff } from './layers.ts';
import type { Sources } from './rule-lists.ts';
import type { RulesByPersona } from './rulebook.ts';
import { merge, type Table, tableIn } from './tables.ts';

/** Longer than this, a prompt goes by way of a file, as a variable holds at most 128 KiB. */
const INLINE_LENGTH = 1000;

/** What the person has in the variable themselves. */
export function givenConfig(environment: Environment): Table {
  const inline = inlineConfig(environment);
  if (inline) return inline;
  throw new Problem('failed', 'OPENCODE_CONFIG_CONTENT is not a JSON object. Correct it, or unset it.');
}

export function addedConfig(rules: RulesByPersona, { layers, profile, environment }: Sources): Table {
  const inline = givenConfig(environment);
  const personas = {
    ...mapValues(rules, (permission) => ({ permission })),
    ...Object.fromEntries(switchedOff(layers, personasIn).map((name) => [name, { disable: true }])),
  };
  // OpenCode merges `mode` into `agent` last of all.
  const modes = tableIn(loadedConfig(layers).mode);
  const placed = Object.entries(personas).map(([name, added]) => ({
    [name in modes ? 'mode' : 'agent']: { [name]: added },
  }));
  const mcp = {
    ...Object.fromEntries(mcpServersOff(layers).map((name) => [name, { enabled: false }])),
    ...mapValues(profile.mcp ?? {}, toMcpConfig),
  };
  // Otherwise a denial without a reason ends the turn.
  const experimental = { continue_loop_on_deny: true };
  return merge(layers.carried, inline, ...placed, limitsOf(layers), { mcp, experimental });
}

/** The value of OPENCODE_CONFIG_CONTENT. `keep` writes a file that lasts as long as the server, and returns its path. */
export function configContent(config: Table, keep: (name: string, text: string) => string): string {
  let files = 0;
  return JSON.stringify(config, (key, value: unknown) => {
    const isPrompt = (key === 'prompt' || key === 'template') && typeof value === 'string';
    if (!isPrompt || value.length <= INLINE_LENGTH || /\{(env|file):/.test(value)) return value;
    return `{file:${keep(`prompt-${++files}.md`, value)}}`;
  });
}

export function toMcpConfig(server: McpServer): object {
  if ('url' in server) return { type: 'remote', url: server.url, headers: server.headers, enabled: true };
  return { type: 'local', command: [server.command, ...server.args], environment: server.env, enabled: true };
}

const Names = z.array(z.string().regex(/^[^{}]*$/));

/** Where the conversation may be sent, and what sub-agents may not use. Each layer's word stands, whatever a later one says. */
export function limitsOf({ own, repository }: Layers): Table {
  const layers = [own, ...repository];
  const lists = (key: string, tables = layers) =>
    tables.map((config) => Names.safeParse(config[key]).data).filter((list) => list !== undefined);
  const [enabled, disabled] = [lists('enabled_providers'), lists('disabled_providers')];
  const primaryOnly = lists(
    'primary_tools',
    layers.map(({ experimental }) => tableIn(experimental)),
  ).flat();
  const share = layers.some((config) => config.share === 'disabled') ? 'disabled' : own.share;
  return {
    ...(share === 'disabled' || share === 'manual' ? { share } : {}),
    ...(primaryOnly.length > 0 && { experimental: { primary_tools: [...new Set(primaryOnly)] } }),
    ...(disabled.length > 0 && { disabled_providers: [...new Set(disabled.flat())] }),
    ...(enabled.length > 0 && {
      enabled_providers: [...new Set(enabled.flat())].filter((name) =>
        enabled.every((list) => list.includes(name)),
      ),
    }),
  };
}
