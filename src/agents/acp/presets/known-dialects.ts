/** For agents that config.toml names. */
import type { Dialect } from '../dialect.ts';
import { CLINE_DIALECT } from './cline.ts';
import { PRESETS } from './presets.ts';

export const KNOWN_DIALECTS: Dialect[] = [
  ...PRESETS.map(({ dialect }) => dialect),
  CLINE_DIALECT,
  { agentName: /claude-(agent|code)-acp/, askingMode: 'default' },
  { agentName: /codex-acp/, askingMode: 'read-only' },
];
