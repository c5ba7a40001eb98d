import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { record, WORKING } from './rig/samples.ts';

const two = () => [record('one', WORKING), record('two')];

test('s steers, f follows up, and Ctrl+T switches', async () => {
  const { source, type, press, screen } = await openDashboard(two());
  await type('sfirst\n');
  await press('escape');
  await type('fsecond\n');
  await press('escape');
  await type('sthird');
  expect(screen()).toContain('Steer one · joins the running turn');
  await press('ctrl+t', 'enter');
  expect(source.paramsOf('message/send')).toEqual([
    { session: 'one', text: 'first', mode: 'steer' },
    { session: 'one', text: 'second', mode: 'follow-up' },
    { session: 'one', text: 'third', mode: 'follow-up' },
  ]);
});

test('three messages in a row take s and three Enters, and Esc leaves', async () => {
  const { source, type, press, screen } = await openDashboard([record('one')]);
  await type('sfirst\nsecond\nthird\n');
  expect(source.paramsOf('message/send').map(({ text }) => text)).toEqual(['first', 'second', 'third']);
  expect(screen()).toContain('› Type a message, / for commands or ! for the shell');
  expect(screen()).not.toContain('s sends a message');
  await press('escape');
  expect(screen()).not.toContain('Type a message');
});

test.each([['ctrl+j'], ['shift+enter'], ['alt+enter'], ['\\', 'enter']])(
  '%s makes a new line',
  async (...keys) => {
    const { source, press } = await openDashboard(two());
    await press('s', 'a', ...keys, 'b');
    expect(source.deeds()).toEqual([]);
    expect(source.drafts).toEqual({ one: 'a\nb' });
  },
);

test('each session has its own draft, which a later dashboard finds again', async () => {
  const first = await openDashboard(two());
  await first.type('sfor one');
  await first.press('escape', 'j');
  await first.type('sfor two');
  first.terminal.hangUp();
  await first.wait(10);
  expect(first.ending()).toEqual({ exit: 'left', unsaved: [] });

  const second = await openDashboard(two(), {
    prepare: ({ drafts }) => Object.assign(drafts, first.source.drafts),
  });
  await second.press('s');
  expect(second.screen()).toContain('› for one');
  await second.press('escape', 'j', 's');
  expect(second.screen()).toContain('› for two');
});

test('a message stays a saved draft until the supervisor has it, and goes out once', async () => {
  const { source, type, wait, screen } = await openDashboard(two());
  let arrive = () => {};
  source.handlers['message/send'] = () =>
    new Promise((resolve) => {
      arrive = () => resolve({ id: 'sent' });
    });
  await type('shello\n\n');
  await wait();
  expect(screen()).toMatch(/› hello +sending/);
  expect(source.drafts).toEqual({ one: 'hello' });
  arrive();
  await wait();
  expect(source.drafts).toEqual({});
  expect(source.deeds()).toEqual(['message/send']);
});

test('a message comes back if the call fails', async () => {
  const { source, type, screen } = await openDashboard(two());
  source.fail('message/send', 'The outbox is full.');
  await type('shello\n');
  expect(screen()).toContain('The outbox is full.');
  expect(screen()).toContain('› hello');
});

test('while the supervisor is away the view stays, and text is kept or handed over on leaving', async () => {
  const { source, type, press, screen, ending } = await openDashboard(two());
  source.reach({ status: 'away', reason: 'It was stopped.' });
  await type('shello\n');
  expect(screen()).toContain('supervisor away');
  expect(screen()).toContain('It was stopped.');
  expect(screen()).toContain('○ two');
  expect(screen()).toContain('› hello');
  await press('escape', 'q');
  expect(source.deeds()).toEqual([]);
  expect(ending()).toEqual({ exit: 'left', unsaved: ['hello'] });
});

test('a draft typed while the supervisor was away is saved once it is back', async () => {
  const { source, type, wait } = await openDashboard(two());
  source.reach({ status: 'away', reason: 'It was stopped.' });
  await type('shello');
  await wait();
  source.reach({ status: 'connected' });
  await wait();
  expect(source.drafts).toEqual({ one: 'hello' });
});

test('leaving does not wait for ever on a supervisor that does not answer', async () => {
  const { source, type, press, wait, ending } = await openDashboard(two());
  source.handlers['draft/save'] = () => new Promise(() => {});
  await type('shello');
  await press('escape', 'q');
  await wait(2000);
  expect(ending()).toEqual({ exit: 'left', unsaved: ['hello'] });
});

test('Up recalls earlier messages without losing the draft', async () => {
  const { source, type, press, screen } = await openDashboard(two(), {
    prepare({ handlers }) {
      handlers['message/history'] = () => ['newer', 'older'];
    },
  });
  await type('smine');
  await press('up', 'up');
  expect(screen()).toContain('› older');
  await press('enter');
  expect(source.paramsOf('message/send')).toMatchObject([{ text: 'older' }]);
  expect(screen()).toContain('› mine');
  await press('up', 'escape');
  expect(source.drafts).toEqual({ one: 'mine' });
});

test('Ctrl+G edits the draft outside, and an editor that fails changes nothing', async () => {
  const edit = async (text: string) => {
    if (text.endsWith('!')) throw new Error('vi ended with an error.');
    return `${text}!`;
  };
  const { terminal, type, press, screen } = await openDashboard(two(), { programs: { edit } });
  await type('shello');
  await press('ctrl+g', 'ctrl+g');
  expect(terminal.events).toEqual(['lend', 'lend']);
  expect(screen()).toContain('› hello!');
  expect(screen()).toContain('vi ended with an error.');
});

test('Ctrl+C clears the draft, and then leaves', async () => {
  const { source, type, press, ending } = await openDashboard(two());
  await type('shello');
  await press('ctrl+c');
  expect({ drafts: source.drafts, ending: ending() }).toEqual({ drafts: {}, ending: null });
  await press('ctrl+c');
  expect(ending()?.exit).toBe('left');
});

test("the terminal's cursor is at the insertion point", async () => {
  const { terminal, send, press, screen } = await openDashboard(two());
  expect(terminal.cursor).toBeNull();
  send('s', '한', '글');
  await press('left');
  expect(terminal.cursor).toEqual({ x: 5, y: screen().split('\n').indexOf(' › 한글') });
});

test('text for a session that is removed meanwhile goes to no other, and can be recalled', async () => {
  const { source, type, wait, press, screen } = await openDashboard(two());
  await type('sdelete ');
  source.change({ type: 'session-removed', session: 'one' });
  await type('some files\n');
  await wait();
  expect(source.deeds()).toEqual([]);
  await press('s', 'up');
  expect(screen()).toContain('› delete');
});

test('a paste that was cut says so', async () => {
  const { terminal, press, screen } = await openDashboard([record('one')]);
  await press('s');
  terminal.input([{ type: 'paste', text: 'the start', truncated: true, at: 0 }]);
  expect(screen()).toMatch(/the start[\s\S]*only its start was taken/);
});
