/** A world in which tests name the commands for Codex to run as they go. */

import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { expect, onTestFinished } from 'vitest';
import { merge } from '../../src/agents/codex/config/tables.ts';
import type { Act, Scene } from '../../src/demo/model/script.ts';
import { createWorld, type World } from '../rig/world.ts';

export const configFile = ({ env }: World) => join(env.CODEX_HOME, 'config.toml');

export function addConfig(world: World, config: Record<string, unknown>): void {
  const file = configFile(world);
  writeFileSync(file, stringify(merge(parse(readFileSync(file, 'utf8')), config)));
}

export function rule(program: string, decision: string): string {
  return `prefix_rule(pattern = ["${program}"], decision = "${decision}")\n`;
}

/** The world itself lies in /tmp, which Codex's sandbox may write. */
export function outsideTheSandbox(): string {
  const directory = mkdtempSync('/var/tmp/reeve-test-');
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Resolves with its URL. */
export async function serve(answer: RequestListener): Promise<string> {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export async function createCodexWorld() {
  const scenes: Record<string, Scene> = {};
  const world = await createWorld(scenes);
  let count = 0;

  /** The message that makes the model play these, a call each. */
  function scene(...acts: (string | Act)[]): string {
    const name = `scene ${++count}.`;
    scenes[name] = acts.map((act) => [typeof act === 'string' ? { run: act } : act]);
    return name;
  }

  /** Resolves with what the model was told of each. */
  async function play(session: string, ...acts: (string | Act)[]): Promise<string[]> {
    await world.run('send', session, scene(...acts));
    await world.run('wait', session);
    return world.calls.at(-1)?.toolResults.slice(-acts.length) ?? [];
  }

  async function ofKind(session: string, wanted: string) {
    return (await world.items(session)).filter(({ kind }) => kind === wanted);
  }

  return Object.assign(world, {
    scenes,
    scene,
    play,
    ofKind,
    open: (name: string, ...flags: string[]) => world.run('new', '--name', name, ...flags),
    notices: async (session: string) => (await ofKind(session, 'notice')).map(({ text }) => text).join('\n'),
    servers: () => world.processes().filter(({ command }) => /^\S*\/vendor\/\S* app-server/.test(command)),
    async commitAll() {
      await world.git('init', '--initial-branch', 'main');
      await world.git('add', '.');
      await world.git('commit', '--allow-empty', '--message', 'Start');
    },
    async answerTrust(session: string, answer: 'approve' | 'deny') {
      const request = await world.untilRequest(session);
      await world.run(answer, request.id);
      await expect.poll(async () => (await world.record(session)).session.link).toBe('open');
      return request;
    },
    /** Sets a goal with this check, and resolves with what that printed. */
    async check(session: string, command: string): Promise<string> {
      await world.run('goal', 'set', session, 'Finish', '--check', `sh -c '${command}; true'`);
      const results = async () => JSON.stringify((await world.record(session)).session.goal);
      await expect.poll(results).toContain('"evidence"');
      // The goal goes on for a few turns, and the test's next step may need a session at rest.
      await world.reeve(['wait', session]);
      return JSON.parse(/"evidence":("(?:[^"\\]|\\.)*")/.exec(await results())?.[1] ?? '');
    },
  });
}
