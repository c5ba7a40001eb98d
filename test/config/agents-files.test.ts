/** What an agent's own files forbid must be seen, however an editor has saved them. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readPolicies, readSettings } from '../../src/agents/acp/presets/gemini-settings.ts';
import { readSettingsFiles } from '../../src/agents/claude/settings-files.ts';
import { readTable } from '../../src/agents/codex/config/tables.ts';
import { configOf, filesIn } from '../../src/agents/opencode/config-files.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

function save(name: string, content: string | Buffer) {
  const folder = temporaryDirectory();
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return { folder, path, environment: { HOME: temporaryDirectory() } };
}

const claudeRules = async ({ folder, environment }) =>
  (await readSettingsFiles(folder, environment)).files[0].fields.permissions?.deny[0];
const CLAUDE = '{\n  "permissions": { "deny": ["café"] }\n}\n';

test.each([
  ['.claude/settings.local.json', CLAUDE, claudeRules],
  ['.codex/config.toml', '[tools]\noff = "café"\n', ({ path }) => readTable(path).tools?.off],
  [
    'opencode.jsonc',
    '// Ours\n{\n  "permission": { "café": "deny", }\n}\n',
    ({ folder }) => Object.keys(configOf(filesIn([folder], {})).permission)[0],
  ],
  [
    '.opencode/agent/a.md',
    '---\npermission:\n  café: deny\n---\nBe brief.\n',
    ({ folder }) => Object.keys(configOf(filesIn([folder], {})).agent.a.permission)[0],
  ],
  [
    '.gemini/settings.json',
    '{\n  "mcp": { "excluded": ["café"] }\n}\n',
    ({ folder, environment }) => readSettings(folder, environment).excludedServers[0],
  ],
  [
    'policy.toml',
    '[[rule]]\ntoolName = "café"\ndecision = "deny"\npriority = 1\n',
    ({ path }) => readPolicies([path])[0].rule[0].toolName,
  ],
])('the rule in %s is found however it was saved', async (name, text, forbidden) => {
  const forms = [
    text,
    `\ufeff${text}`,
    text.trimEnd(),
    ...['\r\n', ' \t\n'].map((end) => text.replaceAll('\n', end)),
  ];
  for (const form of forms) expect(await forbidden(save(name, form)), JSON.stringify(form)).toBe('café');
});

test("Claude Code's settings are read in UTF-16, as Claude Code reads them", async () => {
  const saved = save('.claude/settings.json', Buffer.from(`\ufeff${CLAUDE}`, 'utf16le'));
  expect(await claudeRules(saved)).toBe('café');
});
