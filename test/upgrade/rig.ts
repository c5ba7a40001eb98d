import { join } from 'node:path';
import { expect } from 'vitest';
import { readText } from '../../src/system/files.ts';
import type { World } from '../rig/world.ts';

/** Like `world.run`, with the `reeve` of another build and further variables. */
export function runnerOf(world: World, launcher: string | undefined, env: NodeJS.ProcessEnv = {}) {
  return async (...args: string[]) => {
    const { stdout, stderr, exitCode } = await world.reeve([...args, '--json'], { launcher, env });
    expect(exitCode, `reeve ${args.join(' ')}: ${stderr}${stdout}`).toBe(0);
    return JSON.parse(stdout);
  };
}

/** A command that needs an approval on every agent, and adds a line to the file of that name in the home. */
export function logging(file: string, line: string) {
  return { run: `echo "${line}" >> "$HOME/${file}.log"`, because: 'The log is outside.' };
}

export function logged(world: World, file: string): string[] {
  return (
    readText(join(world.root, `${file}.log`))
      ?.trimEnd()
      .split('\n') ?? []
  );
}

/** Where the servers of Codex and OpenCode listen, which tells one from another. */
export function servers(world: World): string[] {
  const addresses = world
    .processes()
    .flatMap(({ command }) => /app-server --listen \S+|serve .*--port=\d+/.exec(command) ?? []);
  return [...new Set(addresses)].sort();
}

export async function warnings(world: World, name: string): Promise<string[]> {
  const notices = (await world.items(name)).filter(
    ({ kind, level }) => kind === 'notice' && level !== 'info',
  );
  return notices.map(({ text }) => text);
}
