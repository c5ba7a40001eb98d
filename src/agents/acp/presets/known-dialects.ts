/** For agents that config.toml names. */
import type { Dialect } from '../dialect.ts';
import type { Greeting } from '../protocol.ts';
import { PRESETS } from './presets.ts';

const DIALECTS: Dialect[] = [
  ...PRESETS.map(({ dialect }) => dialect),
  { agentName: /claude-(agent|code)-acp/, askingMode: 'default' },
  { agentName: /codex-acp/, askingMode: 'read-only' },
];

export function dialectOf({ agentInfo }: Greeting): Dialect {
  return DIALECTS.find(({ agentName }) => agentName?.test(agentInfo?.name ?? '')) ?? {};
}
