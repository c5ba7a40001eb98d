import { expect, test } from 'vitest';
import { openQuestion } from '../../src/agents/requests.ts';
import { modeFrom } from '../../src/model/session.ts';
import { COMPLETED, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';
import { prefix, startGranting } from './rig.ts';

async function startUnattended(capabilities = {}, settings = {}) {
  const session = await startGranting(capabilities);
  await session.emit({ type: 'mode', mode: modeFrom({ approvals: 'granted', ...settings }, 'm') });
  return { ...session, calls: (method) => session.received.filter(([name]) => name === method) };
}

test('the model is told what was not covered and what is, just ahead of the denial', async () => {
  const session = await startUnattended({}, { sandbox: true });
  await session.grant(prefix('npm test'));
  expect(await session.run('npm test')).toBe('approve');
  expect(await session.run('git push', { sandbox: 'outside' })).toBe('deny');
  expect(session.received.map(([method]) => method)).toEqual(['answer', 'steer', 'answer']);
  expect(session.calls('steer')[0][1]).toContain(
    [
      'no grant covers this one: leave the sandbox to run git push',
      'Without asking, you may:',
      '- run commands that stay inside the sandbox',
      '- edit ordinary files in your directory',
      '- run npm test …',
    ].join('\n'),
  );
  expect(session.alerts).toEqual([]);
});

test('the person who comes back is told how much was denied', async () => {
  const session = await startUnattended();
  await session.call('away/seen');
  session.clock.advance(60_000);
  await session.run('make');
  expect(await session.call('away/read')).toMatchObject({ deniedUnasked: 1, decidedByGrants: 0 });
});

test('an agent whose denials carry a reason gets no message, and hears of calls that went down with it', async () => {
  const session = await startUnattended({ denialReason: true, denialTakesOthers: true });
  await session.run('make');
  expect(session.received).toEqual([
    ['answer', 'k1', { type: 'deny', reason: expect.stringMatching(/run make\n.*Make those again/s) }],
  ]);
});

test('an agent that cannot be steered gets one further turn for its denials, and none for the denials in that', async () => {
  const session = await startUnattended({ steer: false });
  for (const command of ['make', 'cargo build', 'make']) expect(await session.run(command)).toBe('deny');
  await session.emit(COMPLETED);
  const [message] = session.record().outbox;
  expect(session.calls('send')).toEqual([['send', message.text]]);
  expect(message.text.match(/this one: .*/g)).toEqual(['this one: run make', 'this one: run cargo build']);

  await session.emit(STARTED, { type: 'delivered', message: message.id });
  for (const command of ['make', 'make all']) expect(await session.run(command)).toBe('deny');
  await session.emit(COMPLETED);
  expect(session.record().session.state).toBe('idle');
});

test('the ledger can be read without the confined commands, and keeps the denials', async () => {
  const session = await startUnattended({}, { sandbox: true });
  await session.run('make', { sandbox: 'inside' });
  await session.run('git push', { sandbox: 'outside' });
  const listed = async (withoutConfined: boolean) =>
    (await session.call('ledger/list', { limit: 10, withoutConfined })).map(({ request }) => request.command);
  expect([await listed(false), await listed(true)]).toEqual([['git push', 'make'], ['git push']]);
});

test('a question is left to the model, and a plan to the person', async () => {
  const session = await startUnattended();
  expect(await session.raise({ kind: 'question', questions: [openQuestion('0', 'Which?', [])] })).toBe(
    'deny',
  );
  expect(session.calls('steer')[0][1]).toContain('Make the most reasonable choice yourself');
  expect(await session.raise({ kind: 'plan', plan: '1. Do it' })).toBe('asked');
});

test('during a pause, what a grant covers waits for its end', async () => {
  const session = await startUnattended();
  await session.grant(prefix('npm test'));
  await session.handle('grant/pause', { paused: true });
  expect(await session.run('npm test')).toBe('asked');
  expect(await session.run('make')).toBe('deny');
  await session.handle('grant/pause', { paused: false });
  expect(session.calls('answer').at(-1)).toEqual(['answer', 'k1', { type: 'approve' }]);
});

test('switching to it decides what waits, and switching back asks again, in the middle of a turn', async () => {
  const session = await startGranting();
  await session.emit({ type: 'mode', mode: modeFrom({ approvals: 'strict', sandbox: true }, 'm') });
  await session.run('ls', { sandbox: 'inside' });
  await session.run('git push', { sandbox: 'outside' });
  await session.call('session/set', { settings: { approvals: 'granted' } });
  const answers = session.received.filter(([method]) => method === 'answer');
  expect(answers.map(([, key, { type }]) => `${key} ${type}`)).toEqual(['k1 approve', 'k2 deny']);

  await session.call('session/set', { settings: { approvals: 'ask' } });
  expect(await session.run('make')).toBe('asked');
});

test('the question of trust still waits for the person', async () => {
  const puppet = await startPuppet({}, { settings: { approvals: 'granted' } });
  await puppet.emit({ type: 'mode', mode: modeFrom({ approvals: 'granted' }, 'm') });
  await puppet.call('session/stop');
  puppet.untrusted.push('.hooks');
  await puppet.call('session/resume');
  expect(puppet.record().requests).toMatchObject([{ summary: expect.stringContaining('trust') }]);
});
