/** Codex as a person runs it, beside Reeve. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Rpc } from '../../src/agents/codex/rpc.ts';
import { systemClock } from '../../src/system/clock.ts';
import { startCodexServer } from '../rig/outside.ts';
import type { Pty } from '../rig/pty.ts';
import type { World } from '../rig/world.ts';

/** Otherwise the interface begins by asking about the directory, and by offering a newer model. */
export function skipWelcome({ env, project }: World): void {
  const file = join(env.CODEX_HOME, 'config.toml');
  const config = readFileSync(file, 'utf8').replace(/^model = .*/m, 'model = "gpt-6.3-astra"');
  writeFileSync(file, `${config}\n[projects."${project}"]\ntrust_level = "trusted"\n`);
}

/** An Enter that comes together with the text would count as part of a paste. */
export async function submit(terminal: Pty, text: string, key = '\r'): Promise<void> {
  terminal.write(`\x1b[200~${text}\x1b[201~`);
  await terminal.waitFor(`› ${text}`);
  terminal.write(key);
}

export async function startServer(world: World, socket: string, ...flags: string[]) {
  const kill = await startCodexServer(world, socket, ...flags);
  return { kill, client: await Rpc.open(socket, systemClock) };
}

export async function said(world: World, name: string): Promise<string[]> {
  const items = await world.items(name);
  return items.filter(({ kind }) => kind === 'message' || kind === 'text').map(({ text }) => text);
}
