/** What a person runs in a world by themselves, beside Reeve. */
import { existsSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { openPty, type Pty } from './pty.ts';
import type { World } from './world.ts';

export function outside({ env, project }: World, program: string, args: string[], cwd = project) {
  return execa(program, args, { cwd, env, extendEnv: false, input: '' });
}

export function inTerminal({ env, project }: World, program: string, args: string[]): Pty {
  const terminal = openPty(program, args, { env, cwd: project, rows: 50 });
  onTestFinished(() => terminal.close());
  return terminal;
}

/** Resolves once it listens, with the way to kill it. */
export async function startCodexServer({ env, project }: World, socket: string, ...flags: string[]) {
  rmSync(socket, { force: true });
  const server = execa('codex', ['app-server', '--listen', `unix://${socket}`, ...flags], {
    env,
    extendEnv: false,
    cwd: project,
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
  return kill;
}
