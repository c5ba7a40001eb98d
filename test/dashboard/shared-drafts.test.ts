import { describe, expect, test } from 'vitest';
import type { SessionRecord } from '../../src/model/overview.ts';
import { type Dashboard, openDashboard } from './rig/dashboard.tsx';
import { serveGoals } from './rig/goals.ts';
import type { MemorySource } from './rig/memory-source.ts';
import { asking, command, record } from './rig/samples.ts';
import { inWorktree, serveWork } from './rig/work.ts';

const AWAY = { status: 'away', reason: 'It was stopped.' } as const;

interface Options {
  records?: SessionRecord[];
  prepare?(source: MemorySource): void;
  edit?(text: string): Promise<string>;
}

/** Two dashboards of one supervisor. Each has a clock of its own, so one can be held still while the other acts. */
async function openTwo({ records = [record('one', inWorktree('one'))], prepare, edit }: Options = {}) {
  const open = (other?: Dashboard) =>
    openDashboard(records, {
      programs: edit && { edit },
      prepare(source) {
        if (other) source.shareDraftsWith(other.source);
        serveWork(source);
        serveGoals(source);
        source.handlers['session/handoff'] = () => ({ text: 'Summary. ' });
        prepare?.(source);
      },
    });
  const a = await open();
  const b = await open(a);
  async function pass(ms: number) {
    for (let passed = 0; passed < ms; passed += 100) for (const each of [a, b]) await each.wait(100);
  }
  return {
    a,
    b,
    drafts: a.source.drafts,
    pass,
    settle: () => pass(4000),
    async pressInBoth(...keys: string[]) {
      for (const each of [a, b]) await each.press(...keys);
    },
  };
}

/** Tells of no change, and refuses no save. */
function asReleased(source: MemorySource): void {
  const save = source.handlers['draft/save'];
  source.fail('draft/subscribe', 'Reeve 0.1.0 has no method "draft/subscribe".');
  source.handlers['draft/save'] = (params) => {
    if (params.replaces !== undefined) throw new Error('This supervisor knows no `replaces`.');
    return save?.(params) ?? {};
  };
}

/** Calls take effect and are answered only when the test says so. */
function hold(source: MemorySource, method: 'draft/save' | 'message/send' | 'session/create') {
  const handler = source.handlers[method];
  const { promise, resolve } = deferred();
  source.handlers[method] = (params) => promise.then(() => handler(params));
  return resolve;
}

function deferred() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

describe.each([
  ['this supervisor', undefined],
  ['an older supervisor', asReleased],
])('on %s', (_, prepare) => {
  test('both show one draft, and once it is sent neither does', async () => {
    const { a, b, drafts, settle } = await openTwo({ prepare });
    await a.type('sa long thought');
    await settle();
    await b.type('s!');
    await settle();
    for (const { screen } of [a, b]) expect(screen()).toContain('› a long thought!');
    await a.press('enter');
    await settle();
    expect(a.source.paramsOf('message/send')).toMatchObject([{ text: 'a long thought!' }]);
    expect(b.screen()).not.toContain('thought');
    expect(drafts).toEqual({});
  });

  test('a letter typed before the news of a draft has come overwrites nothing', async () => {
    const { a, b, drafts, settle } = await openTwo({ prepare });
    await a.type('sa long thought');
    await a.wait();
    b.send('s', 'x');
    await settle();
    expect(drafts).toEqual({ one: 'a long thought\nx' });
  });

  test('two who type at the same place keep their sentences whole', async () => {
    const { a, b, drafts, pass, settle, pressInBoth } = await openTwo({ prepare });
    await pressInBoth('s');
    await a.type('Plan: ');
    await settle();
    const [first, second] = ['read all logs', 'MEND THE TEST'];
    for (const [index, letter] of [...first].entries()) {
      a.send(letter);
      b.send(second.charAt(index));
      await pass(index % 3 === 0 ? 700 : 100);
    }
    await settle();
    expect([`Plan: ${first} ${second}`, `Plan: ${second} ${first}`]).toContain(drafts.one);
    for (const { screen } of [a, b]) expect(screen()).toContain(`› ${drafts.one}`);
  });

  test('what both typed while it was away is joined when it is back', async () => {
    const { a, b, drafts, settle, pressInBoth } = await openTwo({ prepare });
    await pressInBoth('s');
    await a.type('middle');
    await settle();
    for (const { source } of [a, b]) source.reach(AWAY);
    await a.type(' end');
    await b.press('home');
    await b.type('start ');
    for (const { source } of [a, b]) source.reach({ status: 'connected' });
    await settle();
    await b.type('of the ');
    await settle();
    expect(drafts).toEqual({ one: 'start of the middle end' });
    expect(a.screen()).toContain('› start of the middle end');
  });

  test('of two saves in the same moment neither is lost', async () => {
    const { a, b, drafts, settle } = await openTwo({ prepare });
    const arrivals = [a, b].map(({ source }) => hold(source, 'draft/save'));
    await a.type('sfirst');
    await b.type('ssecond');
    await settle();
    for (const arrive of arrivals) arrive();
    await settle();
    expect(drafts.one?.split('\n').sort()).toEqual(['first', 'second']);
  });

  test.each(['enter', 'ctrl+c'])(
    'after %s in one, the other keeps only what it added, and can undo that',
    async (key) => {
      const { a, b, drafts, pass, settle, pressInBoth } = await openTwo({ prepare });
      await pressInBoth('s');
      await a.type('First. ');
      await settle();
      b.send(...'Second.');
      await a.press(key);
      await pass(2000);
      expect(drafts).toEqual({ one: 'Second.' });
      expect(b.screen()).toContain('Sent or cleared in another dashboard');
      await b.press('ctrl+_');
      expect(drafts).toEqual({ one: 'First. Second.' });
    },
  );
});

test.each([
  ['comes late', () => ({})],
  ['is lost', () => Promise.reject(new Error('The connection was lost.'))],
])('keys that follow a save are neither undone nor doubled if its answer %s', async (_, answer) => {
  const { a, drafts, settle } = await openTwo();
  const save = a.source.handlers['draft/save'];
  const { promise, resolve } = deferred();
  a.source.handlers['draft/save'] = (params) => {
    a.source.handlers['draft/save'] = save;
    save(params);
    return promise.then(answer);
  };
  await a.type('shelo');
  await settle();
  await a.press('backspace', 'l', 'o');
  resolve();
  await settle();
  expect(a.screen()).toMatch(/› hello$/m);
  expect(drafts).toEqual({ one: 'hello' });
});

test('a save that fails is not repeated until the text changes', async () => {
  const { a, settle } = await openTwo();
  a.source.fail('draft/save', 'The disk is full.');
  await a.type('shello');
  await settle();
  expect(a.screen()).toContain('The disk is full.');
  expect(a.source.paramsOf('draft/save')).toHaveLength(1);
});

test.each([
  ['message/send', 's', 'one'],
  ['session/create', 'a', 'new-session'],
] as const)('what is added elsewhere during %s stays a draft', async (method, opener, key) => {
  const { a, b, drafts, settle, pressInBoth } = await openTwo();
  const arrive = hold(a.source, method);
  await pressInBoth(opener);
  await a.type('First. \n');
  await settle();
  await b.type('Second.');
  await settle();
  arrive();
  await settle();
  expect(a.source.paramsOf(method)).toMatchObject([{ text: 'First. ' }]);
  expect(drafts).toEqual({ [key]: 'Second.' });
});

describe.each([
  ['a message', ['s'], [], 'enter', 'message/send'],
  ['a first message', ['a'], [], 'enter', 'session/create'],
  ['an objective', ['o'], ['tab', 'x'], 'enter', 'goal/preview'],
  ['a reason', ['tab', 'N'], [], 'enter', 'request/decide'],
  ['a hand-off', ['H', 'enter'], [], 'enter', 'session/create'],
  ['a commit message', ['M', 'e'], ['enter'], 'y', 'work/merge'],
  ['a comment', ['d', 'c'], ['enter'], 's', 'message/send'],
] as const)('%s', (_, opening, finishing, sendKey, method) => {
  test('is shared, and is not sent in the moment after it has changed', async () => {
    const records = method === 'request/decide' ? [asking('one', command('a'))] : undefined;
    const { a, b, settle, pressInBoth } = await openTwo({ records });
    await pressInBoth(...opening);
    await a.type('alpha');
    await settle();
    expect(b.screen()).toContain('alpha');
    await b.press(...finishing);
    await a.type('-beta');
    await a.wait();
    await b.wait(100);
    b.send(sendKey);
    await b.wait(500);
    expect(b.screen()).toMatch(/has just changed, and not by your typing|has only just appeared/);
    expect(b.source.paramsOf(method)).toEqual([]);
    await settle();
    await b.press(sendKey);
    expect(JSON.stringify(b.source.paramsOf(method))).toContain('alpha-beta');
  });
});

test('a change counts as seen only once its frame has reached the terminal', async () => {
  const { a, b, settle, pressInBoth } = await openTwo();
  await pressInBoth('s');
  b.terminal.stall();
  await a.type('unseen');
  await settle();
  await b.press('enter');
  expect(b.source.deeds()).toEqual([]);
});

test('comments that are written at once are all kept, also on one line', async () => {
  const { a, b, settle, pressInBoth } = await openTwo();
  await pressInBoth('d', 'c');
  for (const { source } of [a, b]) source.reach(AWAY);
  await a.type('from "a"\n');
  await a.press('j', 'j', 'c');
  await a.type('further down');
  await b.type('from b');
  for (const { source } of [a, b]) source.reach({ status: 'connected' });
  await settle();
  await b.type('!\n');
  await settle();
  await b.press('s');
  expect(b.source.paramsOf('message/send')).toMatchObject([
    { text: expect.stringMatching(/token.ts:\nfrom "a"\nfrom b!\n\n.*further down$/s) },
  ]);
});

test('what changes while the text is in $EDITOR is kept', async () => {
  const { promise, resolve } = deferred();
  const { a, b, drafts, settle, pressInBoth } = await openTwo({
    edit: (text) => promise.then(() => `start ${text}`),
  });
  await pressInBoth('s');
  await a.type('middle');
  await a.press('ctrl+g');
  await settle();
  await b.type(' end');
  await settle();
  resolve();
  await settle();
  expect(drafts).toEqual({ one: 'start middle end' });
});

test('a session that is removed during typing leaves no draft, and its text in the history', async () => {
  const { a, b, drafts, settle } = await openTwo({ records: [record('one'), record('two')] });
  await a.type('sunsaved');
  for (const { source } of [a, b]) source.change({ type: 'session-removed', session: 'one' });
  await settle();
  expect(drafts).toEqual({});
  await a.press('s', 'up');
  expect(a.screen()).toContain('› unsaved');
});

test("a draft for a host's session is kept here, also by a dashboard that has not heard of the session", async () => {
  const { a, b, drafts, settle } = await openTwo({ records: [], prepare: (source) => source.host('box') });
  const added = { type: 'session-added', record: record('box:far') } as const;
  a.source.change(added);
  await a.wait();
  await a.type('sfor the host');
  await settle();
  expect(drafts).toEqual({ 'box:far': 'for the host' });
  expect(a.source.calls.filter(({ method, host }) => method.startsWith('draft/') && host)).toEqual([]);
  b.source.change(added);
  await b.wait();
  await b.press('s');
  expect(b.screen()).toContain('› for the host');
  for (const { source } of [a, b]) source.change({ type: 'session-removed', session: 'box:far' });
  await settle();
  expect(drafts).toEqual({});
});
