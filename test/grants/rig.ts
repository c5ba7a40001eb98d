import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { asks, runs, STARTED } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { SYSTEM_PATH } from '../rig/places.ts';
import { startPuppet } from '../rig/puppet.ts';

export const HOUR = 3_600_000;

/** A session in a running turn, with shorthands for granting and asking. */
export async function startGranting(capabilities = {}) {
  const puppet = await startPuppet(capabilities);
  await puppet.emit(STARTED);
  let keys = 0;

  /** Raises a request, and tells what came of it: `approve`, `deny`, `answer` or `asked`. */
  async function raise(content) {
    const key = `k${++keys}`;
    await puppet.emit(asks(content, key));
    return (
      puppet.received.find(([method, answered]) => method === 'answer' && answered === key)?.[2].type ??
      'asked'
    );
  }

  return {
    ...puppet,
    raise,
    grant: (cover, more = {}) =>
      puppet.handle('grant/add', {
        cover,
        session: puppet.session,
        forMs: HOUR,
        uses: more.deny ? undefined : 100,
        ...more,
      }),
    run: (command, more = {}) => raise({ ...runs(command).request.content, cwd: puppet.cwd, ...more }),
    edit: (...files) =>
      raise({
        kind: 'edit',
        files: files.map(([path, movedTo = null]) => ({
          path,
          movedTo,
          change: 'update',
          diff: '',
          added: 0,
          removed: 0,
        })),
      }),
    usesLeft: () => puppet.overview().grants.map(({ usesLeft }) => usesLeft),
    why: () => puppet.record().requests.at(-1)?.whyAsked?.text,
  };
}

/** A checkout, a worktree that git made beside it, and a folder that only claims to be that worktree. */
export async function createRepository() {
  const root = temporaryDirectory();
  const [shop, worktree, impostor] = ['shop', 'worktree', 'impostor'].map((name) => join(root, name));
  const env = { PATH: SYSTEM_PATH, HOME: root };
  const git = (line: string) => execa('git', line.split(' '), { cwd: root, env, extendEnv: false });
  await git('init shop');
  await git('-C shop -c user.name=Test -c user.email=test@example.invalid commit --allow-empty -m Start');
  await git('-C shop worktree add ../worktree');
  for (const directory of [shop, worktree, impostor]) mkdirSync(join(directory, 'api'), { recursive: true });
  writeFileSync(join(impostor, '.git'), `gitdir: ${shop}/.git/worktrees/worktree\n`);
  return { root, git, shop, worktree, impostor };
}

/** That repository, and a supervisor in which sessions can be started anywhere. */
export async function startInRepository() {
  const [repository, puppet] = [await createRepository(), await startPuppet()];
  let keys = 0;

  async function sessionIn(cwd: string) {
    const { id } = await puppet.handle('session/create', { cwd });
    await puppet.emitOn(id, STARTED);
    const open = () => puppet.supervisor().runner(id).record.requests;
    /** Gives the request if it waits, and else the ledger's word for what became of it. */
    async function raise(content) {
      const key = `k${++keys}`;
      await puppet.emitOn(id, asks(content, key));
      return open().find((each) => each.key === key) ?? puppet.store().ledger.latestForKey(id, key).decision;
    }
    const run = (command: string) => raise({ kind: 'command', command, cwd });
    async function decide(type: 'approve' | 'deny', ...commands: string[]) {
      for (const command of commands)
        await puppet.handle('request/decide', { request: (await run(command)).id, decision: { type } });
    }
    return { id, open, raise, run, decide };
  }

  return {
    ...repository,
    puppet,
    sessionIn,
    stand: (cover, more = {}) =>
      puppet.handle('grant/add', { cover, repo: repository.shop, always: true, ...more }),
    offer: ({ id }) => puppet.handle('grant/offer', { request: id }),
  };
}

/** What a request that waits matches. */
export const ASKED = { id: expect.any(String) };

export const exact = (command: string) => ({ type: 'command', command });
export const prefix = (command: string) => ({ type: 'prefix', command });
