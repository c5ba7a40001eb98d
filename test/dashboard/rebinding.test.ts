import { expect, test } from 'vitest';
import { ACTIONS } from '../../src/dashboard/shell/keys.ts';
import { openDashboard, withKeys } from './rig/dashboard.tsx';
import { asking, command, record, WORKING } from './rig/samples.ts';

const three = () => ['a', 'b', 'c'].map((id) => asking(id, command(id)));

test('the new key works, the old one does not, and every place names the new one', async () => {
  const { press, screen } = await openDashboard([record('one')], { keys: { 'session.steer': ['F2', 'i'] } });
  expect(screen()).toContain('Idle · F2 sends a message');
  expect(screen()).toContain('F2 send');
  await press('s');
  expect(screen()).toContain('Ignored s');
  await press('?');
  expect(screen()).toMatch(/F2 i +Write to it/);
  await press('escape', ':');
  expect(screen()).toMatch(/F2 +Steer/);
  await press('escape', 'f2');
  expect(screen()).toContain('Message to one');
});

test.each([
  [{ 'session.stop': ['Z'] }, 'Z', 'y'],
  [{ 'session.stop': ['y'] }, 'y', 'Y'],
  [{ 'session.stop': ['Z'], 'approval.approve': ['Z'] }, 'Z', 'y'],
  [{ 'approval.approve': ['f5'] }, 'X', 'F5'],
  [{ 'confirm.cancel': ['y'], 'confirm.loosen': ['z'] }, 'X', 'Y'],
  [{ 'confirm.cancel': ['y'] }, 'X', 'Y'],
])('with %j, %s asks and %s confirms', async (keys, asks, confirms) => {
  const { source, press, screen } = await openDashboard([record('one')], { keys });
  await press(asks, asks);
  expect(screen()).toContain(`${confirms} confirms`);
  expect(source.deeds()).toEqual([]);
  await press(confirms.replace('F', 'f'));
  expect(source.deeds()).toEqual(['session/stop']);
});

test('an action without a key stays in the palette, and no advice names it', async () => {
  const { type, screen } = await openDashboard([record('one')], { keys: { 'session.steer': [] } });
  expect(screen()).not.toContain('sends a message');
  await type(':steer\n');
  expect(screen()).toContain('Message to one');
});

test.each(['ctrl+y', 'f5', 'right', 'A'])('approving stays guarded on %s', async (key) => {
  const { source, press, send, wait, hold } = await openDashboard(three(), {
    keys: { 'approval.approve': [key] },
  });
  await press('tab');
  send(key, 'e', 's');
  await wait();
  send('j', key);
  await wait();
  expect(source.deeds()).toEqual([]);
  await hold(key);
  expect(source.deeds()).toEqual(['request/decide']);
});

test('interrupting stays guarded on a control key', async () => {
  const { source, send, wait, press } = await openDashboard([record('one', WORKING)], {
    keys: { 'session.interrupt': ['Ctrl+X'] },
  });
  send('j', 'ctrl+x');
  await wait();
  expect(source.deeds()).toEqual([]);
  await press('ctrl+x');
  expect(source.deeds()).toEqual(['session/interrupt']);
});

test.each([
  ['session.stear', 'i', 'there is no such action. Did you mean "session.steer"?'],
  ['interrupt', 'i', 'Use one of: session.interrupt'],
  ['nonsense', 'i', 'docs/keys.md lists the ids.'],
  ['session.steer', 'hyper+s', '"hyper+s" is not a key.'],
  ['session.steer', '', '"" is not a key.'],
  ['session.steer', '\x1b', '"\\u001b" is not a key.'],
  ['session.steer', 'j', 'j is already the key of list.down.'],
  ['approval.approve', 'n', 'n is already the key of approval.deny.'],
  ['approval.approve', '1', '1 is already the key of approval.pick.'],
  ['approval.approve', 'enter', 'Enter is pressed too easily'],
  ['approval.deny', 'ctrl+m', 'Enter is pressed too easily'],
  ['session.interrupt', 'shift+enter', 'is pressed too easily'],
  ['confirm.loosen', 'ctrl+j', 'is pressed too easily'],
  ['session.interrupt', 'Esc', 'Esc only ever goes back.'],
  ['prompt.accept', 'ctrl+[', 'Esc only ever goes back.'],
  ['composer.send', 'z', 'z could no longer be typed there.'],
  ['confirm.stop', 'z', 'it has the keys of approval.approve.'],
  ['dashboard.cancel', 'ctrl+q', 'its keys cannot be changed.'],
])('%s = %j is refused', (id, key, cause) => {
  expect(() => withKeys({ [id]: [key] })).toThrow(cause);
});

test('two actions can swap keys', () => {
  const table = withKeys({ 'session.steer': ['f'], 'session.follow-up': ['s'] });
  expect(table[0]?.actions.slice(0, 2).map(({ keys }) => keys)).toEqual([['f'], ['s']]);
});

test('the keys as they come pass every check', () => {
  const free = ACTIONS.flatMap(({ actions }) => actions).filter(
    ({ fixed, sameKeysAs }) => !fixed && !sameKeysAs,
  );
  expect(withKeys(Object.fromEntries(free.map(({ id, keys }) => [id, [...keys]])))).toEqual(ACTIONS);
});
