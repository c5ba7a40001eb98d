// `npm run test:more-agents`: the tests of the agents that `npm test` does not fetch, with the arguments given.
import { join } from 'node:path';
import { install, pinnedAgents, run } from './setup.js';

const moreAgents = join(pinnedAgents, 'more');
// Gemini CLI's scripts would compile what it can do without. OpenCode's only picks its binary.
if (install(moreAgents, 'the further pinned agents'))
  run(process.execPath, ['postinstall.mjs'], join(moreAgents, 'node_modules', '@opencode', 'cli'));

process.env.REEVE_MORE_AGENTS = '1';
await import('./test.js');
