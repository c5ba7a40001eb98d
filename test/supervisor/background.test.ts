import { expect, test } from 'vitest';
import { OPENED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';

const SERVER = { id: 'b1', kind: 'command', text: 'npm run dev' };
const WAKE_UP = { id: 'w1', kind: 'wake-up', text: 'Check the deploy', at: 17 * 60_000 };
const having = (...tasks) => ({ type: 'background', tasks });

test('an agent is kept for as long as it has anything in the background', async () => {
  const puppet = await startPuppet();
  await puppet.emit(having(WAKE_UP));
  puppet.clock.advance(17 * 60_000);
  expect(puppet.record().session).toMatchObject({ state: 'idle', link: 'open', background: [WAKE_UP] });
  await puppet.emit(having());
  puppet.clock.advance(15 * 60_000);
  expect(puppet.record().session.link).toBe('closed');
  expect(puppet.items()).toEqual([]);
});

test('one task is stopped, and one that has ended is refused', async () => {
  const puppet = await startPuppet();
  await puppet.emit(having(SERVER, WAKE_UP));
  await puppet.call('session/stop-background', { task: 'w1' });
  expect(puppet.received).toEqual([['stopBackground', 'w1']]);
  await puppet.emit(having(SERVER));
  await expect(puppet.call('session/stop-background', { task: 'w1' })).rejects.toThrow('ended already');
});

test.each([
  [
    'the agent',
    (puppet) => puppet.emit({ type: 'lost', reason: 'It crashed.' }),
    '`npm run dev`, a wake-up (Check the deploy)',
    [],
  ],
  ['the supervisor', (puppet) => puppet.crash(OPENED), '`npm run dev`, a wake-up (Check the deploy)', []],
  [
    'the supervisor alone',
    (puppet) => puppet.crash(having(SERVER), OPENED),
    'a wake-up (Check the deploy)',
    [SERVER],
  ],
])('what a crash of %s has ended is named', async (_, crash, ended, background) => {
  const puppet = await startPuppet();
  await puppet.emit(having(SERVER, WAKE_UP));
  await crash(puppet);
  expect(puppet.items()).toMatchObject([{ level: 'warning', text: `Ended with the agent: ${ended}.` }]);
  expect(puppet.record().session).toMatchObject({ background, unread: true });
});
