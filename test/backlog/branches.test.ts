import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needOf } from '../../src/model/need.ts';
import { COMPLETED } from '../rig/agent-events.ts';
import { startShop } from '../work/rig.ts';
import { backlogOn } from './scheduler-rig.ts';

async function start() {
  const { shop, puppet, home } = await startShop({ config: '[landing]\nsandbox = false\n' });
  return { shop, puppet, ...backlogOn(puppet, shop.path, { PATH: process.env.PATH, HOME: home }) };
}

const writes =
  (name: string, text = name) =>
  (cwd: string) =>
    writeFileSync(join(cwd, name), `${text}\n`);
const filesIn = (cwd: string) => readdirSync(cwd).filter((name) => name !== '.git');

test('a task begins from what has landed, and builds on the branches of what does not land', async () => {
  const { shop, puppet, load, work, until, task, record, call } = await start();
  await load(['b', 'c', { id: 'd', land: 'merge' }, { id: 'e', after: ['b', 'c', 'd'], land: 'merge' }]);
  shop.git('switch', '--create', 'mine');
  for (const id of ['b', 'c', 'd']) await work(id, writes(id));
  await work('e', (cwd) => {
    expect(filesIn(cwd)).toEqual(['a.txt', 'b', 'c', 'd']);
    expect(shop.git('ls-tree', '--name-only', 'main')).toBe('a.txt\nd');
    writes('e')(cwd);
  });
  await call('backlog/wait');
  await until({ b: 'done', c: 'done', d: 'done', e: 'done' });
  expect([task('e').commit, filesIn(shop.path)]).toEqual([shop.git('rev-parse', 'main'), ['a.txt']]);
  expect([puppet.alerts, needOf(record('b'))]).toEqual([['finished'], null]);
});

test('work that keeps failing its check needs the person, and lands once they have it mended', async () => {
  const { shop, puppet, load, work, until, task, call } = await start();
  await load([
    { id: 'b', land: 'merge', checks: ['test -e mended'] },
    { id: 'c', after: ['b'] },
  ]);
  for (let turn = 0; turn < 4; turn += 1) await work('b', writes('b', `try ${turn}`));
  await call('backlog/wait');
  await until({ b: 'needs-you', c: 'waiting' });
  expect(puppet.alerts).toEqual(['needs-you']);
  await call('message/send', { session: task('b').session, text: 'Add the file', mode: 'follow-up' });
  await work('b', writes('mended'));
  await until({ b: 'done', c: 'working' });
  expect(shop.read('mended')).toBe('mended\n');
});

test('a failed task that the person lands is done, and branches that conflict fail what builds on both', async () => {
  const { load, work, until, task, call } = await start();
  await load([{ id: 'b', land: 'merge' }, { id: 'c', after: ['b'] }, 'd', { id: 'e', after: ['c', 'd'] }]);
  await work('b', writes('b'), { type: 'turn-ended', outcome: { status: 'failed', reason: 'Down.' } });
  await until({ b: 'failed', c: 'skipped', e: 'skipped' });
  await call('land/start', { session: task('b').session, wishes: {} });
  for (const id of ['c', 'd']) await work(id, writes('a.txt', id));
  await until({ b: 'done', e: 'failed' });
  expect(task('e').reason).toMatch('which conflict in a.txt');
});

test('a task is done once it is pushed for a pull request, and the next is stacked on it', async () => {
  const { shop, load, work, begin, task } = await start();
  shop.git('clone', '--bare', '.', '../origin.git');
  shop.git('remote', 'add', 'origin', join(shop.path, '../origin.git'));
  await load([
    { id: 'b', land: 'pr' },
    { id: 'c', after: ['b'] },
  ]);
  await work('b', writes('b'));
  const { cwd, worktree } = await begin('c');
  expect([filesIn(cwd), worktree.target, shop.read('b')]).toEqual([['a.txt', 'b'], 'main', null]);
  expect(task('b')).toMatchObject({
    state: 'done',
    commit: shop.git('-C', '../origin.git', 'rev-parse', 'reeve/b'),
  });
});

test('a task whose goal only sets a budget lands like one without a goal', async () => {
  const { shop, load, begin, emit, until, call } = await start();
  await load([
    { id: 'b', land: 'merge', run: { turns: [], goal: { objective: 'B', budget: { turns: 2 } } } },
  ]);
  writes('b')((await begin('b')).cwd);
  const answer = { kind: 'text', id: 'answer', subagent: null, status: 'done', text: 'GOAL: done' };
  await emit('b', { type: 'item', item: answer }, COMPLETED);
  await call('backlog/wait');
  await until({ b: 'done' });
  expect(shop.git('show', 'main:b')).toBe('b');
});
