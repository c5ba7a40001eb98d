/**
 * Qwen adds up the rules of all its settings, and one that asks beats one that allows, but not one that denies.
 * So Reeve's go into the lowest layer, the machine's defaults, together with what that has already.
 */
import { randomUUID } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { DELEGATION_SERVER, DELEGATION_TOOLS } from '../../../model/delegation-tools.ts';
import { Problem } from '../../../model/problem.ts';
import type { Environment } from '../../../system/environment.ts';
import { readText } from '../../../system/files.ts';
import { parseJsonc } from '../../../system/json.ts';
import { sha256 } from '../../../system/sha256.ts';
import type { StartContext } from './preset.ts';

const ASKED = ['Bash', 'monitor', 'Edit', 'WebFetch', 'mcp__*'];
/** The model is told no more than the name of any other MCP tool, until it searches for that. */
const VISIBLE = DELEGATION_TOOLS.map((tool) => `mcp__${DELEGATION_SERVER}__${tool}`);

const Defaults = z.looseObject({
  permissions: z.looseObject({ ask: z.array(z.string()).default([]) }).prefault({}),
  tools: z
    .looseObject({ visible: z.array(z.string()).default([]), shell: z.looseObject({}).optional() })
    .prefault({}),
  ui: z.looseObject({}).optional(),
});

/** Returns the file's path. */
export function writeDefaults({ environment, files }: StartContext): string {
  const original = machineDefaults(environment);
  const defaults = Defaults.safeParse(parseJsonc(readText(original) ?? '')).data;
  if (!defaults)
    throw new Problem('failed', `Qwen's settings in ${original} cannot be read. Correct them, and resume.`);
  const text = JSON.stringify({
    ...defaults,
    permissions: { ...defaults.permissions, ask: [...new Set([...defaults.permissions.ask, ...ASKED])] },
    tools: {
      ...defaults.tools,
      visible: [...defaults.tools.visible, ...VISIBLE],
      // Nobody can type into its pseudo-terminal, which hangs up on a command that closes its streams, as `touch` does.
      shell: { ...defaults.tools.shell, enableInteractiveShell: false },
    },
    // Each costs a model call after the turn, and Reeve would not show it.
    ui: { ...defaults.ui, enableFollowupSuggestions: false },
  });
  const path = join(files, `qwen-${sha256(text).slice(0, 12)}.json`);
  // Another session's Qwen may be reading it.
  const draft = `${path}.${randomUUID()}`;
  writeFileSync(draft, text, { mode: 0o600 });
  renameSync(draft, path);
  return path;
}

function machineDefaults(environment: Environment): string {
  const { QWEN_CODE_SYSTEM_DEFAULTS_PATH: defaults, QWEN_CODE_SYSTEM_SETTINGS_PATH: settings } = environment;
  const usual = process.platform === 'darwin' ? '/Library/Application Support/QwenCode' : '/etc/qwen-code';
  return defaults || join(settings ? dirname(settings) : usual, 'system-defaults.json');
}
