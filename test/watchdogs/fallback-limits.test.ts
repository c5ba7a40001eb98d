/** What a change of agent must not lose: restrictions, a task, children, and the way back. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { successorOf } from '../../src/supervisor/fallback/successor.ts';
import { backlogOn } from '../backlog/scheduler-rig.ts';
import { startFamily } from '../delegation/rig.ts';
import { finds, startReviewing } from '../review/rig.ts';
import { STARTED } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { realCheckpoints } from '../rig/in-process.ts';
import { startPuppet } from '../rig/puppet.ts';
import { atWork, HOUR, INTERRUPTED } from './rig.ts';

const LIMITED = {
  type: 'turn-ended',
  outcome: { status: 'failed', cause: 'usage-limit', reason: 'The limit is reached.', resetsAt: HOUR },
};
const profiles = (first = '') =>
  `[profiles.puppet]\nagent = "puppet"\nfallback = "spare"\n${first}\n[profiles.spare]\nagent = "puppet"\n`;

test('a fallback that would allow a forbidden tool is not taken, and the session says what to add', async () => {
  const agent = await atWork(profiles('forbid_tools = ["WebFetch"]'));
  await agent.emit(LIMITED);
  await expect.poll(() => agent.now().failure).toMatch(/not taken. It does not forbid WebFetch. Give its/);
  expect(agent.now().profile).toBe('puppet');
});

test.each([
  [{ session: { settings: { sandbox: true }, mode: { sandboxed: true } } }, 'cannot confine the commands'],
  [
    { session: { goal: { state: 'active', endedAt: null, criteria: [], budget: { usd: 5 } } } },
    'reports no cost',
  ],
  [{ session: {}, outbox: [{ images: ['a.png'] }] }, 'takes no images'],
])('a fallback that lacks what the work needs is refused: %#', async (needs, cause) => {
  const agent = await atWork(profiles(), {
    capabilities: { enforcement: 'asking', cost: false, images: false },
  });
  const { record, services } = agent.supervisor().runner(agent.session);
  const mode = { ...record.session.mode, ...needs.session.mode };
  const session = { ...record.session, ...needs.session, mode };
  const live = { services, environmentForOthers: () => ({}), record: { ...record, ...needs, session } };
  await expect(successorOf(live, 'spare')).rejects.toThrow(cause);
});

test('a rewind to before a fallback restores the files, and tells the new agent of it', async () => {
  const { parent, puppet } = await startFamily({ config: profiles(), checkpoints: realCheckpoints });
  const call = (method: string, more = {}) => puppet.handle(method, { session: parent.id, ...more });
  await call('message/send', { text: 'Write', mode: 'follow-up' });
  await parent.reads();
  parent.files().write('b.txt', 'b\n');
  const command = { kind: 'command', id: 'c', subagent: null, status: 'done', text: 'echo b > b.txt' };
  await parent.emit({ type: 'item', item: { ...command, output: '', exitCode: 0, durationMs: 1 } });
  parent.forget();
  await parent.emit(LIMITED);
  await expect.poll(() => parent.session().profile).toBe('spare');
  await parent.reads();
  await parent.answers('Done');
  await expect.poll(() => parent.session().state).toBe('idle');
  await call('rewind/apply', { to: 1, scope: 'both', otherwise: 'restore' });
  expect(parent.files().read('b.txt')).toBeNull();
  await expect.poll(() => parent.session().rewinding).toBeFalsy();
  await call('message/send', { text: 'Again', mode: 'follow-up' });
  await parent.reads();
  expect(puppet.received.findLast(([method]) => method === 'send')[1]).toMatch(
    /undone 2 turns.*b.txt: deleted/s,
  );
  expect(parent.session().profile).toBe('spare');
});

test('a task lands only after it has mended what its review found', async () => {
  const { puppet, shop, home, reviewerAnswers } = await startReviewing();
  const { load, work, until } = backlogOn(puppet, shop.path, { PATH: process.env.PATH, HOME: home });
  const writes = (text: string) => (cwd: string) => writeFileSync(join(cwd, 'b.txt'), text);
  await load([{ id: 'b', land: 'merge', review: { agent: 'puppet', fix: true } }]);
  await work('b', writes('wrong'));
  await reviewerAnswers(finds('It is wrong.'));
  await work('b', writes('right'));
  expect(shop.read('b.txt')).toBeNull();
  await reviewerAnswers(finds());
  await until({ b: 'done' });
  expect(shop.read('b.txt')).toBe('right');
});

test('a task is handed off by hand only once it is cancelled', async () => {
  const puppet = await startPuppet();
  const { load, work, until, task, call, record } = backlogOn(puppet, temporaryDirectory());
  await load(['b']);
  await work('b', undefined, INTERRUPTED);
  await until({ b: 'needs-you' });
  const handOff = () => call('session/create', { cwd: puppet.cwd, continues: task('b').session });
  await expect(handOff()).rejects.toThrow('`reeve backlog cancel night/b`');
  await call('backlog/cancel', { tasks: [{ backlog: 'night', id: 'b' }] });
  await expect.poll(() => record('b').session.task.isOver).toBe(true);
  expect(await handOff()).toHaveProperty('id');
});

test('a parent is not handed off while its children work', async () => {
  const { parent, delegate, setToWork, puppet } = await startFamily();
  await setToWork();
  await delegate('a', { readOnly: true });
  await parent.answers('Waiting');
  await expect(puppet.handle('session/handoff', { session: parent.id })).rejects.toThrow(
    'has children at work',
  );
});

test('a run that waits ends when its goal is handed off', async () => {
  const puppet = await startPuppet();
  const cwd = temporaryDirectory();
  const task = { id: 'r', cwd, settings: {}, turns: [], grants: [], goal: { objective: 'Fix' }, wait: true };
  const { session } = await puppet.handle('run/start', task);
  const record = () => puppet.supervisor().runner(session).record;
  await expect.poll(() => record().outbox[0]?.delivery).toBe('sent');
  await puppet.emitOn(session, STARTED, { type: 'delivered', message: record().outbox[0].id }, INTERRUPTED);
  await puppet.handle('session/create', { cwd, name: 'next', continues: session });
  await expect
    .poll(() => puppet.store().runs.receipt('r'))
    .toMatchObject({ state: 'interrupted', reason: 'The work was handed to next.' });
});
