/** Codex as a person runs it, beside Reeve. */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { Rpc } from '../../src/agents/codex/rpc.ts';
import { systemClock } from '../../src/system/clock.ts';
import { PINNED_AGENTS } from '../rig/places.ts';
import { openPty, type Pty } from '../rig/pty.ts';
import type { World } from '../rig/world.ts';

export const CODEX = join(PINNED_AGENTS, 'codex');

/** Otherwise the interface begins by asking about the directory, and by offering a newer model. */
export function skipWelcome({ env, project }: World): void {
  const file = join(env.CODEX_HOME, 'config.toml');
  const config = readFileSync(file, 'utf8').replace(/^model = .*/m, 'model = "gpt-6.3-astra"');
  writeFileSync(file, `${config}\n[projects."${project}"]\ntrust_level = "trusted"\n`);
}

export function inTerminal(world: World, command: string, args: string[]): Pty {
  const terminal = openPty(command, args, { env: world.env, cwd: world.project, rows: 50 });
  onTestFinished(() => terminal.close());
  return terminal;
}

/** An Enter that comes together with the text would count as part of a paste. */
export async function submit(terminal: Pty, text: string): Promise<void> {
  terminal.write(`\x1b[200~${text}\x1b[201~`);
  await terminal.waitFor(`› ${text}`);
  terminal.write('\r');
}

export async function startServer(world: World, socket: string, ...flags: string[]) {
  rmSync(socket, { force: true });
  const server = execa(CODEX, ['app-server', '--listen', `unix://${socket}`, ...flags], {
    env: world.env,
    extendEnv: false,
    cwd: world.project,
    detached: true,
    reject: false,
    stdio: 'ignore',
  });
  async function kill() {
    if (server.pid && server.exitCode === null && !server.signalCode) process.kill(-server.pid, 'SIGKILL');
    await server;
  }
  onTestFinished(kill);
  await expect.poll(() => existsSync(socket)).toBe(true);
  return { kill, client: await Rpc.open(socket, systemClock) };
}

export async function said(world: World, name: string): Promise<string[]> {
  const items = await world.items(name);
  return items.filter(({ kind }) => kind === 'message' || kind === 'text').map(({ text }) => text);
}
