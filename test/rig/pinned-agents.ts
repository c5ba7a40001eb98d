/** The only way to the real agents. A test that imports this, however indirectly, is left out of `test:fast`. */
import { delimiter, join } from 'node:path';
import { ROOT, SYSTEM_PATH } from './places.ts';

if (process.env.REEVE_FAST_TESTS)
  throw new Error('`npm run test:fast` has no real agents. Import their rig with a plain `import … from`.');

export const PINNED_AGENTS = join(ROOT, 'test', 'agents', 'node_modules', '.bin');
export const PATH_WITH_AGENTS = [PINNED_AGENTS, SYSTEM_PATH].join(delimiter);
