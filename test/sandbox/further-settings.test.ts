import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { boundaryOf } from '../../src/sandbox/boundary.ts';
import { findNestedSettings } from '../../src/sandbox/nested-settings.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

test("Copilot's hooks are guarded once there is a .github, and watched before, so that a workflow can be added", async () => {
  const [project, HOME] = [temporaryDirectory(onTestFinished), temporaryDirectory(onTestFinished)];
  const guarded = () =>
    boundaryOf(project, { access: 'workspace', addDirs: [] }, { HOME })
      .readOnly.filter((path) => path.includes('.github'))
      .map((path) => path.slice(project.length + 1));
  expect(guarded()).toEqual([]);

  for (const folder of ['hooks', 'workflows']) {
    mkdirSync(join(project, '.github', folder), { recursive: true });
    writeFileSync(join(project, '.github', folder, 'a.json'), '{}');
  }
  expect(guarded()).toEqual(['.github/hooks', '.github/copilot', '.github/mcp.json']);
  const { changedAt } = await findNestedSettings(project);
  expect([...changedAt.keys()]).toEqual([join(project, '.github/hooks/a.json')]);
});
