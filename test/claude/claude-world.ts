import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Scene } from '../../src/demo/model/script.ts';
import { createWorld } from '../rig/world.ts';

/** A world for one Claude Code session, named `a`. */
export async function createClaudeWorld(scenes: Record<string, Scene> = {}) {
  const world = await createWorld(scenes);
  return Object.assign(world, {
    begin: (text: string, ...flags: string[]) => world.start('a', text, '--agent', 'claude', ...flags),
    async say(text: string) {
      await world.run('send', 'a', text);
      return world.run('wait', 'a');
    },
    /** The path starts at the home, where `claude/` is the person's own configuration. */
    write(path: string, content: string | object) {
      mkdirSync(dirname(join(world.root, path)), { recursive: true });
      writeFileSync(join(world.root, path), typeof content === 'string' ? content : JSON.stringify(content));
    },
    running: (start: string) => world.processes().filter(({ command }) => command.startsWith(start)),
  });
}

export function hook(event: string, command: string) {
  return { hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } };
}
