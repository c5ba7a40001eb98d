/** For agents that config.toml names. */
import type { Dialect } from '../dialect.ts';
import { PRESETS } from './presets.ts';

export const KNOWN_DIALECTS: Dialect[] = [
  ...PRESETS.map(({ dialect }) => dialect),
  { agentName: /claude-(agent|code)-acp/, askingMode: 'default' },
  { agentName: /codex-acp/, askingMode: 'read-only' },
];
