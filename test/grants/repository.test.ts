import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inMainCheckout, repositoryOf } from '../../src/git/layout.ts';
import { asks, STARTED } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { startPuppet } from '../rig/puppet.ts';
import { createRepository, HOUR, prefix } from './rig.ts';

async function isDenied(cwd: string, grant: object, content: object): Promise<boolean> {
  const puppet = await startPuppet({}, { cwd });
  await puppet.handle('grant/add', { deny: true, forMs: HOUR, ...grant });
  await puppet.emit(STARTED, asks(content));
  return puppet.received.some(([method, , decision]) => method === 'answer' && decision.type === 'deny');
}

test('a deny grant holds at the same place in every working tree of the repository', async () => {
  const { shop, worktree, impostor } = await createRepository();
  const pushing = (cwd: string, dir: string) =>
    isDenied(cwd, { cover: prefix('git push'), dir }, { kind: 'command', command: 'git push', cwd });
  expect(await pushing(worktree, shop)).toBe(true);
  expect(await pushing(join(worktree, 'api'), join(shop, 'api'))).toBe(true);
  expect(await pushing(shop, worktree)).toBe(true);
  expect(await pushing(worktree, join(shop, 'api'))).toBe(false);
  expect(await pushing(impostor, shop)).toBe(false);
});

test("a deny grant holds in a submodule's worktree, and for the submodule in its superproject's", async () => {
  const { root, git, shop, worktree } = await createRepository();
  await git('clone shop library');
  for (const checkout of ['shop', 'worktree'])
    await git(`-C ${checkout} -c protocol.file.allow=always submodule add ${root}/library lib`);
  await git('-C shop/lib worktree add ../../of-lib');
  const pushing = (cwd: string, dir: string) =>
    isDenied(cwd, { cover: prefix('git push'), dir }, { kind: 'command', command: 'git push', cwd });
  expect(inMainCheckout(join(root, 'of-lib'))).toBe(join(shop, 'lib'));
  expect(await pushing(join(root, 'of-lib'), join(shop, 'lib'))).toBe(true);
  expect(await pushing(join(root, 'of-lib'), shop)).toBe(true);
  expect(await pushing(join(worktree, 'lib'), shop)).toBe(true);
});

test('an empty .git makes no repository of the folders beside it', () => {
  const downloads = temporaryDirectory();
  for (const name of ['.git', 'one']) mkdirSync(join(downloads, name));
  expect(repositoryOf(join(downloads, 'one'))).toBe(join(downloads, 'one'));
});

test("a deny grant on files holds for a worktree's copies, by a relative or a whole path", async () => {
  const { shop, worktree } = await createRepository();
  const editing = (glob: string, file: string) => {
    const files = [
      { path: join(worktree, file), movedTo: null, change: 'update', diff: '', added: 0, removed: 0 },
    ];
    return isDenied(worktree, { cover: { type: 'edit', glob }, dir: shop }, { kind: 'edit', files });
  };
  expect(await editing('*.sql', 'api/schema.sql')).toBe(true);
  expect(await editing(join(shop, 'api'), 'api/schema.sql')).toBe(true);
  expect(await editing('*.sql', 'api/main.ts')).toBe(false);
});

test('an agent is told to raise what its mode would pass while a deny grant is in force, and the rest is approved', async () => {
  const puppet = await startPuppet({ denialReason: true });
  await puppet.handle('grant/add', { cover: prefix('git push'), dir: puppet.cwd, deny: true, forMs: HOUR });
  await puppet.call('message/send', { text: 'Go.', mode: 'steer' });
  expect(puppet.received).toEqual([
    ['configure', { screened: true }],
    ['send', 'Go.'],
  ]);
  const mode = {
    model: 'm',
    effort: null,
    access: 'full',
    approvals: 'never',
    network: true,
    addDirs: [],
    plan: false,
  };
  const raised = ['git push', 'git status'].map((command) => {
    const { type, request } = asks({ kind: 'command', command, cwd: puppet.cwd }, command);
    return { type, request: { ...request, withinMode: true } };
  });
  await puppet.emit({ type: 'mode', mode }, STARTED, ...raised);
  expect(puppet.received.slice(2)).toMatchObject([
    ['answer', 'git push', { type: 'deny' }],
    ['answer', 'git status', { type: 'approve' }],
  ]);
});

test('trust is asked once for a repository, its subfolders and its worktrees', async () => {
  const { shop, worktree, impostor } = await createRepository();
  const puppet = await startPuppet();
  puppet.untrusted.push('settings.json: hooks');
  async function questionIn(cwd: string) {
    const { id } = await puppet.handle('session/create', { cwd });
    return puppet.overview().records.find(({ session }) => session.id === id).requests[0];
  }
  const question = await questionIn(join(worktree, 'api'));
  expect(question.permissions[0]).toBe(`trust ${shop}, and load its own settings`);
  await puppet.handle('request/decide', { request: question.id, decision: { type: 'approve' } });
  for (const cwd of [shop, join(shop, 'api'), worktree]) expect(await questionIn(cwd)).toBeUndefined();
  expect(await questionIn(impostor)).toMatchObject({ kind: 'permission' });
});
