/** A world that someone has lived in: each agent has settings of its own, in the home and in the repository. */
import type { Scene } from '../../../src/demo/model/script.ts';
import type { Defer } from '../clean-up.ts';
import { createWorld } from '../world.ts';
import { furnishClaude } from './claude.ts';
import { furnishCodex } from './codex.ts';
import { furnishCopilot } from './copilot.ts';
import { PROJECT_VARIABLES, write } from './furniture.ts';
import { furnishGemini } from './gemini.ts';
import { furnishOpenCode } from './opencode.ts';
import { furnishQwen } from './qwen.ts';

const FURNISHERS = [furnishCodex, furnishClaude, furnishOpenCode, furnishGemini, furnishCopilot, furnishQwen];

/** Its project is a git repository with one commit, which nobody has trusted yet. */
export async function createLivedInWorld(scenes: Record<string, Scene> = {}, defer?: Defer) {
  const world = await createWorld(scenes, defer);
  Object.assign(world.env, PROJECT_VARIABLES);
  const ignored = FURNISHERS.flatMap((furnish) => furnish(world));
  write(world.root, { '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n' });
  write(world.project, { 'README.md': 'A project.\n', '.gitignore': `${ignored.join('\n')}\n` });
  await world.git('init', '--initial-branch', 'main');
  await world.git('add', '.');
  await world.git('commit', '--message', 'Start');
  return world;
}
