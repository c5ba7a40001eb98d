/** A world laid out as the recipes assume: `reeve` on the PATH, and all files in their usual places under HOME. */
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { PINNED_AGENTS } from '../rig/pinned-agents.ts';
import { REEVE } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';

export async function createHome(scenes: Record<string, Scene>) {
  const world = await createWorld(scenes);
  const { root, env } = world;
  const shop = join(root, 'shop');

  function append(file: string, text: string) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    appendFileSync(join(root, file), `${text}\n`);
  }

  // Cron passes no variable on, so Codex must find its model without one.
  append(
    '.codex/config.toml',
    readFileSync(join(env.CODEX_HOME, 'config.toml'), 'utf8').replace(/^env_key.*\n/m, ''),
  );
  delete env.CODEX_HOME;
  delete env.REEVE_HOME;

  const bin = join(root, '.local', 'bin');
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, 'reeve'), `#!/bin/sh\nexec node '${REEVE}' "$@"\n`, { mode: 0o755 });
  symlinkSync(process.execPath, join(bin, 'node'));
  symlinkSync(join(PINNED_AGENTS, 'codex'), join(bin, 'codex'));
  env.PATH = bin + delimiter + env.PATH;

  /** Runs lines that must all succeed, and returns what they print. */
  async function sh(lines: string, options: { cwd?: string; env?: Record<string, string> } = {}) {
    const settings = { cwd: shop, env, ...options, extendEnv: false, reject: false, input: '', all: true };
    const { exitCode, all } = await execa('/bin/sh', ['-ec', lines], settings);
    expect(exitCode, `${lines}\n${all}`).toBe(0);
    return all;
  }

  append('.gitconfig', '[user]\nname = Test\nemail = test@example.invalid');
  append('shop/package.json', '{ "scripts": { "test": "true" } }');
  append('shop/login.js', 'broken');
  await sh('git init --initial-branch main && git add . && git commit --message Start');

  return { ...world, shop, append, sh, read: (file: string) => readFileSync(join(root, file), 'utf8') };
}
