import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isThere } from '../../src/agents/repository-settings.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

test('the empty folders that a sandbox leaves are no settings to trust, until there is a file among them', () => {
  const folder = join(temporaryDirectory(), '.claude');
  mkdirSync(join(folder, '.cc-writes'), { recursive: true });
  expect(isThere(folder)).toBe(false);
  writeFileSync(join(folder, '.cc-writes', 'settings.json'), '{}');
  expect(isThere(folder)).toBe(true);
});
