import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { ROOT } from '../rig/places.ts';

function check(files: Record<string, string>) {
  const root = temporaryDirectory();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const script = join(ROOT, 'scripts', 'import-circles.js');
  const { status, stderr } = spawnSync(process.execPath, [script, root], { encoding: 'utf8' });
  return { status, stderr, circles: stderr.match(/(?<=^A circle of imports: ).*/gm) ?? [] };
}

const importing = (...paths: string[]) => paths.map((path) => `import { x } from '${path}';\n`).join('');

test('a tree whose imports point one way passes in silence', () => {
  const files = {
    'src/top/a.ts': importing('./b.ts', './c.ts', './inner/d.ts', 'node:fs', '../../package.json'),
    'src/top/b.ts': importing('../low/e.ts'),
    'src/top/c.ts': importing('../low/e.ts'),
    'src/top/inner/d.ts': importing('../../low/e.ts'),
    'src/low/e.ts': "// Never `await import('../top/a.ts')`.\nexport const from = '../top/a.ts';\n",
    'components/App.tsx': importing('../src/top/a.ts'),
  };
  expect(check(files)).toEqual({ status: 0, stderr: '', circles: [] });
});

test('a circle of files fails, with each of its imports', () => {
  const { status, stderr } = check({
    'src/a.ts': importing('./b.ts'),
    'src/b.ts': importing('./c.tsx'),
    'src/c.tsx': importing('./a.ts'),
  });
  expect(status).toBe(1);
  expect(stderr).toContain(`A circle of imports: src/a.ts → src/b.ts → src/c.tsx
  src/a.ts imports src/b.ts
  src/b.ts imports src/c.tsx
  src/c.tsx imports src/a.ts
`);
});

test('every way to import counts', () => {
  const ways = {
    type: "import type { A } from './a.ts';",
    lines: "import {\n  a,\n  type B,\n} from './a.ts';",
    bare: "import './a.ts';",
    reexport: "export { a } from './a.ts';",
    'reexport-all': "export * as a from './a.ts';",
    'reexport-types': "export type {\n  A,\n} from './a.ts';",
    dynamic: "const load = () => import('./a.ts');",
    'dynamic-lines': "const { a } = await import(\n  './a.ts'\n);",
    'inline-type': "let a: import('./a.ts').A;",
    require: "const a = require('./a.ts');",
    quotes: 'import { a } from "./a.ts";',
    'as-js': "import { a } from './a.js';",
  };
  const names = Object.keys(ways);
  const { circles } = check({
    'src/a.ts': importing(...names.map((name) => `./${name}.ts`)),
    ...Object.fromEntries(names.map((name) => [`src/${name}.ts`, ways[name]])),
  });
  expect(circles).toEqual(names.map((name) => `src/a.ts → src/${name}.ts`));
});

test.each([
  ['a file and itself', { 'src/a.ts': importing('./a.ts') }, 'src/a.ts'],
  [
    'folders whose files make none',
    { 'src/a/x.ts': importing('../b/y.ts'), 'src/b/x.ts': importing('../a/y.ts') },
    'src/a → src/b',
  ],
  [
    'folders, through their subfolders',
    { 'src/a/one/x.ts': importing('../../b/y.ts'), 'src/b/x.ts': importing('../a/two/y.ts') },
    'src/a → src/b',
  ],
  [
    'a folder and its subfolder',
    { 'src/a/x.ts': importing('./b/c/y.ts'), 'src/a/b/x.ts': importing('../y.ts') },
    'src/a/b → src/a',
  ],
  [
    'the topmost folders',
    { 'components/X.tsx': importing('../src/a/y.ts'), 'src/b/x.ts': importing('../../components/Y.tsx') },
    'components → src',
  ],
])('a circle of %s fails', (_, files, circle) => {
  expect(check(files)).toMatchObject({ status: 1, circles: [circle] });
});

test('a root without sources does not pass for clean', () => {
  expect(check({})).toMatchObject({ status: 2, stderr: expect.stringContaining('There are no sources') });
});
