import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isAtRest } from '../../src/client/until.ts';
import { runs } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { realCheckpoints } from '../rig/in-process.ts';
import { startFamily } from './rig.ts';

const spends = (input: number) => ({
  type: 'spent',
  counter: 'all',
  total: { tokens: { input, output: 0 }, costUsd: null },
});

test('five results that arrive while the parent is busy reach it once and in order, through crashes and a compaction', async () => {
  const { parent, delegate, setToWork, results, crash, puppet } = await startFamily();
  await setToWork();
  const children = {};
  for (const id of 'abcde') children[id] = await delegate(id, { readOnly: true });
  for (const [index, id] of [...'dbeac'].entries()) {
    await children[id].answers(`Found ${id}`);
    if (index % 2 === 0) await crash();
    await expect.poll(() => results().length).toBe(index + 1);
  }
  await parent.emit({ type: 'compacted', before: null, after: null });
  await crash();
  expect(puppet.received.filter(([method]) => method === 'interrupt' || method === 'steer')).toEqual([]);

  await parent.answers('Waiting');
  for (const id of 'dbeac') {
    expect(await parent.reads()).toContain(`Its answer:\n\`\`\`\nFound ${id}\n\`\`\``);
    if (id === 'e') await crash();
    await parent.answers('Noted');
  }
  await crash();
  expect(puppet.received.filter(([method, text]) => method === 'send' && /Found/.test(text))).toHaveLength(5);
  expect([results(), isAtRest(parent.record())]).toEqual([[], true]);
});

test("a child starts from its parent's uncommitted work, and its changes come between the parent's turns", async () => {
  const { parent, delegate, setToWork, results, shop, tool, crash } = await startFamily({
    config: `[worktrees]\nsetup = 'test ! -e new.txt'\n`,
    checkpoints: realCheckpoints,
  });
  await setToWork();
  const before = shop.state();
  parent.files().write('new.txt', 'by the parent\n');
  const child = await delegate('cart');
  expect(child.files().read('new.txt')).toBe('by the parent\n');
  child.files().write('a.txt', 'one\ntwo\nTHREE\n');
  await child.answers('Done');
  await expect.poll(() => results().length).toBe(1);
  expect(parent.files().read('a.txt')).toBe('one\ntwo\nthree\n');

  parent.files().write('a.txt', 'ONE\ntwo\nthree\n');
  await parent.answers('Waiting');
  await crash();
  expect(await parent.reads()).toMatch(
    /branch is reeve\/cart\.\s+Its changes are now in your files, uncommitted: a\.txt/,
  );
  expect(parent.files().read('a.txt')).toBe('ONE\ntwo\nTHREE\n');

  // What was brought once is not brought again over the parent's later edit.
  parent.files().write('a.txt', 'mine\n');
  await tool('child/send', { child: 'cart', text: '/more' });
  expect(await child.reads()).toMatch(/^From the agent.*\/more$/s);
  child.files().write('b.txt', 'b\n');
  await child.answers('More done');
  await parent.answers('Waiting');
  expect(await parent.reads()).toMatch(/More done.*uncommitted: b\.txt\.$/s);
  expect([parent.files().read('a.txt'), parent.files().read('b.txt')]).toEqual(['mine\n', 'b\n']);
  expect(shop.state()).toEqual(before);
});

test('a parent without a worktree gets no commit, and no part of work that conflicts or was cancelled', async () => {
  const { parent, delegate, shop, tool } = await startFamily({ worktree: false });
  const head = shop.git('rev-parse', 'HEAD');
  const [first, second, third] = [await delegate('first'), await delegate('second'), await delegate('third')];
  first.files().write('a.txt', 'first\n');
  second.files().write('a.txt', 'second\n');
  second.files().write('b.txt', 'b\n');
  third.files().write('c.txt', 'c\n');
  await first.answers('Done');
  await parent.reads();
  await second.answers('Done');
  await parent.answers('Noted');
  expect(await parent.reads()).toContain('they conflict with yours in a.txt');
  await parent.answers('Noted');
  await tool('child/cancel', { child: 'third' });
  expect(await parent.reads()).toMatch(/third \(puppet\) was cancelled.*it did not finish/s);
  expect([shop.git('rev-parse', 'HEAD'), shop.git('status', '--porcelain'), shop.read('a.txt')]).toEqual([
    head,
    ' M a.txt',
    'first\n',
  ]);
  expect(shop.git('show', 'reeve/third:c.txt')).toBe('c');
});

test("a parent's goal and landing wait for its child, whose checks are its evidence", async () => {
  const { parent, delegate, shop } = await startFamily({ settings: { access: 'full' } });
  await parent.call('goal/set', { draft: { objective: 'Add b' } });
  await parent.reads();
  const child = await delegate('b', { checks: ['cat b.txt'] });
  await parent.call('land/start', { wishes: { unverified: true } });
  await parent.answers('GOAL: done');
  expect(parent.session()).toMatchObject({
    goal: { state: 'active', turns: 1 },
    landing: { phase: 'waiting' },
  });

  child.files().write('b.txt', 'by the child\n');
  await child.answers('GOAL: done');
  expect(await parent.reads()).toContain('`cat b.txt`: passed\n```\nby the child');
  await parent.answers('GOAL: done');
  expect(await parent.call('land/wait')).toMatchObject({ outcome: 'landed' });
  expect(shop.read('b.txt')).toBe('by the child\n');
});

test("children share their parent's budget, and end with it without waking it", async () => {
  const { parent, delegate, states, results } = await startFamily();
  await parent.call('goal/set', { draft: { objective: 'Look', budget: { tokens: 100 } } });
  await parent.reads();
  const [a, b] = [await delegate('a', { readOnly: true }), await delegate('b', { readOnly: true })];
  await parent.answers('Waiting');
  await a.emit(spends(60));
  expect(parent.session().goal).toMatchObject({ state: 'active', spent: { tokens: { input: 60 } } });
  await b.emit(spends(60));
  await expect.poll(() => [a.session().state, b.session().state]).toEqual(['stopped', 'stopped']);
  expect([parent.session().goal.state, await states(), results()]).toEqual([
    'exhausted',
    ['cancelled', 'cancelled'],
    [],
  ]);
});

test('only so many work at once, their requests go to the person, and they stop with their parent', async () => {
  const { parent, delegate, tool, states, results, puppet } = await startFamily({
    settings: { delegate: 1 },
  });
  const a = await delegate('a', { readOnly: true });
  await a.answers('Done');
  await parent.reads();
  await parent.answers('Noted');
  const b = await delegate('b', { readOnly: true });
  await tool('child/send', { child: 'a', text: 'Once more' });
  expect([await states(), a.session().turn]).toEqual([['waiting', 'working'], null]);
  expect(isAtRest(parent.record())).toBe(false);

  await b.emit(runs('make'));
  expect(puppet.supervisor().inbox()).toMatchObject([{ session: b.id }]);
  expect(parent.session().children.stuck).toMatch(/^Its child b needs you/);
  await a.reads();

  await parent.call('session/stop');
  await expect.poll(() => [a.session().state, b.session().state]).toEqual(['stopped', 'stopped']);
  expect([parent.session().state, results()]).toEqual(['stopped', []]);
  await parent.call('session/resume');
  expect(await parent.reads()).toContain('was cancelled');
});

test("a parent's run ends only after its child's result, also when the supervisor is stopped in between", async () => {
  const { call, shop, puppet, play } = await startFamily();
  const turns = [{ prompt: 'Split it', plan: false }];
  const task = { id: 'r', cwd: shop.path, settings: { delegate: 1 }, turns, grants: [], wait: false };
  const { session } = await call('run/start', task);
  const parent = play(session);
  await parent.reads();
  const { REEVE_PROOF: proof } = puppet.opens.at(-1).profile.mcp.reeve.env;
  await call('child/start', { session, proof, prompt: 'Look around', readOnly: true });
  await parent.answers('Waiting');
  const found = () =>
    puppet
      .supervisor()
      .sessions()
      .find((each) => each.parent === session);
  await expect.poll(found).toBeDefined();
  const child = play(found().id);
  await child.reads();

  await puppet.shutDown('stop');
  child.forget();
  await call('session/resume-all', {});
  await child.reads();
  expect(await call('run/read', { run: 'r' })).toMatchObject({ state: 'running' });
  await child.answers('Seen');
  expect(await parent.reads()).toContain('Seen');
  await parent.answers('All done');
  expect(await call('run/wait', { run: 'r' })).toMatchObject({ state: 'done', answer: 'All done' });
});

test("a parent that is a task lands only with its child's work, and takes turns with them in the machine's only place", async () => {
  const { call, shop, puppet, play } = await startFamily({ config: '[backlog]\nmax_parallel = 1\n' });
  const run = {
    cwd: shop.path,
    settings: { delegate: 2 },
    turns: [{ prompt: 'Go', plan: false }],
    grants: [],
  };
  await call('backlog/load', {
    backlog: { id: 'night' },
    tasks: [{ id: 'top', after: [], run, land: 'merge' }],
  });
  async function started(id: string) {
    const found = () =>
      puppet
        .supervisor()
        .sessions()
        .find(({ task }) => task?.id === id);
    await expect.poll(found, { timeout: 20_000 }).toBeDefined();
    const agent = play(found().id);
    await agent.reads();
    return agent;
  }
  const parent = await started('top');
  const { REEVE_PROOF: proof } = puppet.opens.at(-1).profile.mcp.reeve.env;
  const first = await call('child/start', { session: parent.id, proof, id: 'part', prompt: 'Add b' });
  expect(first.reason).toContain('backlog.max_parallel is 1');
  await parent.answers('Waiting');
  const child = await started('part');
  const second = { session: parent.id, proof, id: 'more', prompt: 'Look', readOnly: true };
  expect((await call('child/start', second)).reason).toContain('backlog.max_parallel is 1');
  child.files().write('b.txt', 'b\n');
  await child.answers('Added');
  await (await started('more')).answers('Seen');
  await parent.reads();
  await parent.answers('Waiting');
  await parent.reads();
  await parent.answers('Added b');
  expect(await call('backlog/wait', { backlog: 'night' })).toMatchObject([{ tasks: [{ state: 'done' }] }]);
  expect(shop.read('b.txt')).toBe('b\n');
});

test("a landing takes the children's worktrees along, but for one with work that never arrived", async () => {
  const { parent, delegate, shop, tool, call } = await startFamily();
  parent.files().write('own.txt', 'own\n');
  const children = {};
  for (const id of ['done', 'removed', 'reader', 'cancelled']) {
    const child = await delegate(id, { readOnly: id === 'reader' });
    children[id] = child.session();
    if (id !== 'reader') child.files().write(`${id}.txt`, id);
    await (id === 'cancelled' ? tool('child/cancel', { child: id }) : child.answers('Done'));
    await parent.reads();
    await parent.answers('Noted');
  }
  await call('session/remove', { session: children.removed.id });
  expect(existsSync(children.removed.cwd)).toBe(false);

  await parent.call('land/start', { wishes: {} });
  expect(await parent.call('land/wait')).toMatchObject({ outcome: 'landed' });
  await expect.poll(() => parent.session().archived).toBe(true);
  expect(shop.git('branch', '--format=%(refname:short)')).toBe('main\nreeve/cancelled');
  expect([parent.session(), children.done].map(({ cwd }) => existsSync(cwd))).toEqual([false, false]);
  await expect(tool('child/send', { child: 'done', text: 'More' })).rejects.toThrow('Delegate the task anew');
});

test('outside git a child only reads, and its parent is told so', async () => {
  const { parent, delegate } = await startFamily({ worktree: false, cwd: temporaryDirectory() });
  const child = await delegate('a');
  expect(child.session()).toMatchObject({ cwd: parent.session().cwd, mode: { access: 'read-only' } });
  await child.answers('Seen');
  expect(await parent.reads()).toContain('a child can write only in a git repository');
});
