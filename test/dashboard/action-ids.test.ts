import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ACTIONS } from '../../src/dashboard/shell/keys.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { ROOT } from '../rig/places.ts';
import '../rig/slow.ts';

/** An id without an action compiles, and would leave a hint without its key or the wheel without effect. */
test('every id that is declared has an action', () => {
  const folder = temporaryDirectory();
  const ids = ACTIONS.flatMap(({ actions }) => actions.map(({ id }) => JSON.stringify(id)));
  const source = `import type { ActionId } from ${JSON.stringify(join(ROOT, 'src/dashboard/core/view.ts'))};
export const withoutAction: Record<Exclude<ActionId, ${ids.join(' | ')}>, never> = {};`;
  const config = {
    extends: join(ROOT, 'tsconfig.json'),
    compilerOptions: { typeRoots: [join(ROOT, 'node_modules', '@types')] },
    include: ['ids.mts', join(ROOT, 'src', 'dashboard')],
  };
  writeFileSync(join(folder, 'ids.mts'), source);
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
  const tsc = join(ROOT, 'node_modules', '.bin', 'tsc');
  const { status, stdout } = spawnSync(tsc, ['--project', folder], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
