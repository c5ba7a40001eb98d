/** The real supervisor and the real git, with the puppet for an agent. The test itself does the editing. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { createDirectories } from '../../src/config/paths.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { startPuppet } from '../rig/puppet.ts';
// A test starts git up to a hundred times.
import '../rig/slow.ts';

export async function startShop({ config = '', commits = true, checkpoints = undefined } = {}) {
  const home = temporaryDirectory();
  const environment = { PATH: process.env.PATH, HOME: home };
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  const at = (path: string) => ({
    path,
    git: (...args: string[]) =>
      execaSync('git', args, { cwd: path, env: environment, extendEnv: false }).stdout,
    read: (name: string) => (existsSync(join(path, name)) ? readFileSync(join(path, name), 'utf8') : null),
    write(name: string, content: string | Buffer, mode?: number) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), content, { mode });
    },
    commit(name: string, content: string) {
      this.write(name, content);
      this.git('add', '--', name);
      this.git('commit', '--message', `Write ${name}`);
    },
    /** All that an operation could have touched. */
    state() {
      return [
        this.git('rev-parse', 'HEAD'),
        this.git('status', '--porcelain', '-uall'),
        this.git('diff', 'HEAD'),
      ];
    },
  });
  const shop = at(join(home, 'my shop'));
  shop.write('a.txt', 'one\ntwo\nthree\n');
  shop.git('init', '--initial-branch', 'main');
  if (commits) shop.commit('a.txt', 'one\ntwo\nthree\n');

  const puppet = await startPuppet({}, { config, checkpoints });
  createDirectories(puppet.paths);
  const call = (method: string, params: object) => puppet.handle(method, params, { environment });

  async function add(name: string, params = {}) {
    const { id } = await call('session/create', { cwd: shop.path, name, worktree: true, ...params });
    const session = () => puppet.overview().records.find((record) => record.session.id === id).session;
    await expect.poll(() => session().state).not.toBe('starting');
    return {
      ...at(session().cwd),
      id,
      session,
      call: (method: string, more = {}) => call(method, { session: id, ...more }),
    };
  }

  return { at, shop, puppet, add, call, home };
}
