/** Which tests `npm run test:fast` leaves out. It follows from their imports, so there is no list to keep. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ROOT } from './places.ts';

const TESTS = join(ROOT, 'test');
const SLOW = join(TESTS, 'rig', 'slow.ts');
const IMPORT_OF_VALUES = /^(?:import|export) (?!type )(?:[^;']* from )?'(\.[^']+\.tsx?)'/gm;

export function isSlow(file: string): boolean {
  const loaded = new Set([file]);
  for (const importer of loaded) {
    for (const [, path = ''] of readFileSync(importer, 'utf8').matchAll(IMPORT_OF_VALUES)) {
      const imported = join(dirname(importer), path);
      if (imported.startsWith(TESTS)) loaded.add(imported);
    }
  }
  return loaded.has(SLOW);
}

export function slowTests(): string[] {
  return readdirSync(TESTS, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'agents')
    .flatMap(({ name }) => testsIn(join(TESTS, name)))
    .filter(isSlow)
    .map((file) => relative(ROOT, file));
}

function testsIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.test\.tsx?$/.test(name))
    .map((name) => join(folder, name));
}
