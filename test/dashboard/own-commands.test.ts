import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { message, ran, record, WORKING } from './rig/samples.ts';
import { changed, inWorktree, serveWork, TOKEN } from './rig/work.ts';

const RUNNING = { untold: [{ item: 'c', isRunning: true }] };

test('$ opens a shell with that one key, from the list and from the transcript', async () => {
  const openShell = vi.fn(async () => {});
  const { press } = await openDashboard([record('one')], { outside: { openShell } });
  await press('$', 'enter', '$');
  expect(openShell.mock.calls).toEqual([['one'], ['one']]);
});

test("prose opens no shell, nor does a watching pane, and a key of the person's own wins", async () => {
  const openShell = vi.fn(async () => {});
  const list = await openDashboard([record('one')], { outside: { openShell } });
  for (const prose of ['$ npm test', '$HOME', 'only 5$']) {
    await list.type(prose);
    await list.wait(2000);
  }
  const purpose = { type: 'watch', session: null } as const;
  await (await openDashboard([record('one')], { outside: { openShell }, purpose })).press('$');
  const rebound = await openDashboard([record('one')], {
    outside: { openShell },
    keys: { 'session.rename': ['$'] },
  });
  await rebound.press('$');
  expect(rebound.screen()).toContain('Rename');
  expect(openShell).not.toHaveBeenCalled();
});

test('a draft that starts with ! says that it will run, and comes back if it is refused', async () => {
  const { press, type, screen, source } = await openDashboard([record('one')]);
  await press('s');
  await type('!npm test');
  expect(screen()).toContain('Enter runs this in one');
  await press('enter');
  expect(source.paramsOf('shell/run')).toEqual([{ session: 'one', command: 'npm test' }]);
  expect(source.deeds()).toEqual(['shell/run']);

  source.fail('shell/run', 'The directory is gone.');
  await press('up', 'enter');
  expect(screen()).toMatch(/!npm test.*The directory is gone/s);
});

test('after a space, pasted, or recalled from sent messages, a text with ! is a message', async () => {
  const { press, type, paste, source } = await openDashboard([record('one')], {
    prepare: ({ handlers }) => {
      handlers['message/history'] = () => ['!sent from a script'];
    },
  });
  await press('s', 'up', 'enter');
  await type(' !important');
  await press('enter');
  await paste('![a picture](a.png)');
  await press('enter');
  expect(source.deeds()).toEqual(['message/send', 'message/send', 'message/send']);

  await type('!');
  await paste('make check');
  await press('enter');
  expect(source.paramsOf('shell/run')).toEqual([{ session: 'one', command: 'make check' }]);
});

test.each([
  ['removed from the outbox', ['m', 'D']],
  ['left in an edit of the outbox', ['m', 'e', 'escape']],
  ['that could not be saved there', ['m', 'e', 'enter']],
])('a message with ! that was %s comes back as a message', async (_, keys) => {
  const outbox = [message('one', '!important', { delivery: 'held' })];
  const { press, screen, source } = await openDashboard([record('one', {}, outbox)]);
  source.fail('message/edit', 'It has gone out.');
  await press(...keys, 'escape', 's', 'up');
  expect(screen()).not.toContain('Enter runs this');
  await press('enter');
  expect(source.paramsOf('message/send')).toMatchObject([{ text: ' !important' }]);
});

test('what was typed while a command was being refused does not become a part of it', async () => {
  const { press, type, wait, source } = await openDashboard([record('one')]);
  const refusal = new AbortController();
  source.handlers['shell/run'] = async () => {
    await once(refusal.signal, 'abort');
    throw new Error('It is still being set up.');
  };
  await press('s');
  await type('!ls\nmake clean is not needed');
  refusal.abort();
  await wait();
  await press('enter');
  expect(source.deeds()).toEqual(['shell/run', 'message/send']);
});

test("it stands in the transcript as the person's, with its output in sight", async () => {
  const items = [{ ...ran('one', 1, 'git status', 'nothing to commit'), byPerson: true }];
  const { screen } = await openDashboard([record('one')], { items });
  expect(screen()).toMatch(/you \$ git status.*\n.*nothing to commit/);
});

test('x stops it, unless there is a turn to interrupt: then the palette does', async () => {
  const idle = await openDashboard([record('one', RUNNING)]);
  expect(idle.screen()).toContain('x stop your command');
  await idle.press('x');
  expect(idle.source.deeds()).toEqual(['shell/stop']);

  const { press, type, source } = await openDashboard([record('one', { ...WORKING, ...RUNNING })]);
  await press('x', ':');
  await type('stop the command');
  await press('enter');
  expect(source.deeds()).toEqual(['session/interrupt', 'shell/stop']);
});

test('e in a diff opens the line as it is now, and the diff is read again', async () => {
  const editFile = vi.fn(async () => {});
  const files = [
    TOKEN,
    changed('old.ts', '@@ -40,2 +8,1 @@\n kept\n-cut\n', { movedTo: '-new.ts' }),
    changed('gone.ts', '@@ -1,1 +0,0 @@\n-all\n', { change: 'delete' }),
  ];
  const { press, type, wait, screen, source } = await openDashboard([record('one', inWorktree('one'))], {
    outside: { editFile },
    prepare: (source) => serveWork(source, files),
  });
  await press('d', 'e', ']', ']', 'down', 'e', '}', 'down', 'down', 'down', 'e');
  expect(editFile.mock.calls).toEqual([
    ['one', { path: 'src/token.ts', line: 2 }],
    ['one', { path: 'src/token.ts', line: 20 }],
    ['one', { path: '-new.ts', line: 8 }],
  ]);
  expect(source.paramsOf('work/diff')).toHaveLength(4);

  await type('eel');
  await wait(2000);
  await press('}', 'e');
  expect(screen()).toContain('This file is deleted');
  expect(editFile).toHaveBeenCalledTimes(3);
});
