import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Scene } from '../../src/demo/model/script.ts';
import { write } from '../rig/lived-in/furniture.ts';
import { createWorld } from '../rig/world.ts';

export { testWithSandbox } from '../rig/sandbox.ts';

export type ClaudeWorld = Awaited<ReturnType<typeof createClaudeWorld>>;

/** A world for Claude Code sessions. Where there is one, it is named `a`. */
export async function createClaudeWorld(scenes: Record<string, Scene> = {}) {
  const world = await createWorld(scenes);
  return Object.assign(world, {
    begin: (text: string, ...flags: string[]) => world.start('a', text, '--agent', 'claude', ...flags),
    async say(text: string, name = 'a') {
      await world.run('send', name, text);
      return world.run('wait', name);
    },
    /** Starts a session, and returns it once its first turn has ended. */
    async play(name: string, text: string, ...flags: string[]) {
      await world.start(name, text, '--agent', 'claude', ...flags);
      await world.run('wait', name);
      return (await world.record(name)).session;
    },
    /** The path starts at the home, where `claude/` is the person's own configuration. */
    write: (path: string, content: string | object) => write(world.root, { [path]: content }),
    /** Makes the project a repository that tracks these files, and ignores local settings and instructions. */
    async commit(files: Record<string, string | object>) {
      write(world.project, { '.gitignore': '*.local.*\n', ...files });
      await world.git('init', '--initial-branch', 'main');
      await world.git('add', '.');
      await world.git('commit', '--message', 'Start');
    },
    trustInClaude: () =>
      write(world.root, {
        'claude/.claude.json': { projects: { [world.project]: { hasTrustDialogAccepted: true } } },
      }),
    /** Those of the files that are there. */
    made: (names: string[], directory = world.project) =>
      names.filter((name) => existsSync(join(directory, name))),
    notices: async (name = 'a'): Promise<string> =>
      (await world.items(name)).flatMap(({ kind, text }) => (kind === 'notice' ? text : [])).join('\n'),
    modelHasRead: (text: string) => world.calls.some(({ body }) => body.includes(text)),
    running: (start: string) => world.processes().filter(({ command }) => command.startsWith(start)),
  });
}

export function hook(event: string, command: string, matcher?: string) {
  return { hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command }] }] } };
}

export const runs = (...lines: string[]): Scene => lines.map((run) => [{ run }]);
export const read = (path: string) => ({ tool: 'Read', input: { file_path: path } });
