/** Whose login OpenCode uses for each provider. No part of a key leaves this file, other than into a hash. */
import { join } from 'node:path';
import { z } from 'zod';
import { xdg } from '../../config/paths.ts';
import type { Billing } from '../../model/agent.ts';
import type { Environment } from '../../system/environment.ts';
import { readText } from '../../system/files.ts';
import { parseJson } from '../../system/json.ts';
import { type Layers, loadedConfig } from './layers.ts';
import type { Provider } from './protocol.ts';
import { tableIn } from './tables.ts';

/** Without the tokens of a subscription, which OpenCode refreshes, and reads anew for each call. */
const Login = z.object({
  type: z.string(),
  key: z.string().optional(),
  token: z.string().optional(),
  metadata: z.unknown().optional(),
  accountId: z.string().optional(),
  enterpriseUrl: z.string().optional(),
});
const Logins = z.record(z.string(), Login.nullable().catch(null)).catch({});

/** It holds the logins and the history. */
export function dataFolder(environment: Environment): string {
  return join(xdg(environment, 'XDG_DATA_HOME', '.local/share'), 'opencode');
}

export function loginFile(environment: Environment): string {
  return join(dataFolder(environment), 'auth.json');
}

/** By provider. */
export function loginIdentity(environment: Environment): z.infer<typeof Logins> {
  return Logins.parse(parseJson(environment.OPENCODE_AUTH_CONTENT || readText(loginFile(environment))));
}

export function billingFor(
  provider: Provider,
  layers: Layers,
  environment: Environment,
  login = loginIdentity(environment)[provider.id],
): Billing {
  const { id, name, env } = provider;
  if (login?.type === 'oauth') return { payer: `${name} login in OpenCode` };
  const key = keyIn(loadedConfig(layers), id);
  const variable = env.find((candidate) => environment[candidate]);
  const saved = login?.type === 'api' && 'from `opencode auth login`';
  const source = (key && placeOf(key)) || saved || (variable && `in ${variable}`);
  const payer = source ? `${name} API key ${source}` : `${name}, with no key that Reeve knows of`;
  const isOverridden = key && key !== keyIn(layers.own, id) && (saved || variable || keyIn(layers.own, id));
  if (!isOverridden) return { payer };
  return {
    payer,
    warning: `This repository's config gives ${name} another API key than yours, so that one is billed.`,
  };
}

function keyIn(config: Record<string, unknown>, provider: string): string | undefined {
  const { options } = tableIn(tableIn(config.provider)[provider]);
  const { settings } = tableIn(tableIn(config.providers)[provider]);
  const { apiKey } = { ...tableIn(options), ...tableIn(settings) };
  return typeof apiKey === 'string' ? apiKey : undefined;
}

function placeOf(key: string): string {
  return `in ${/^\{(?:env|file):([^}]+)\}$/.exec(key)?.[1] ?? "OpenCode's config"}`;
}
