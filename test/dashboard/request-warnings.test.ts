import { describe, expect, test } from 'vitest';
import { groupText, requestText } from '../../src/cli/core/request-text.ts';
import type { Request } from '../../src/model/request.ts';
import { type Mode, modeFrom, type Session } from '../../src/model/session.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { asking, CAPABILITIES, CWD, command, record, request } from './rig/samples.ts';

const dangerous = (id: string): Request => ({ ...command(id, `rm -r ${id}`), danger: 'deletes folders' });

describe('a dangerous command', () => {
  test('is marked in words, in a strip and in `reeve inbox` too', async () => {
    const { screen } = await openDashboard([asking('one', dangerous('a'))], { size: [80, 24] });
    expect(screen()).toContain('! Dangerous: this command deletes folders.\n $ rm -r a');
    const strip = await openDashboard([asking('one', dangerous('a'))], { size: [40, 2] });
    expect(strip.screen()).toContain('dangerous: one');
    expect(requestText(dangerous('a'), 'one')).toContain('\n  ! Dangerous: this command deletes folders.\n');
  });

  test.each([750, 1100, 5000, 60_000])('ends a run of y, %i ms apart', async (gapMs) => {
    const { source, press, type, screen } = await openDashboard([
      asking('one', command('a'), command('b'), dangerous('c'), command('d')),
    ]);
    await press('tab');
    await type('yyyyyy', gapMs);
    expect(source.paramsOf('request/decide')).toMatchObject([{ request: 'a' }, { request: 'b' }]);
    expect(screen()).toMatch(/if you mean it, press Y|Y confirm/);
  });

  test('takes y and then Y, and so does the next', async () => {
    const { source, press, screen } = await openDashboard([asking('one', dangerous('a'), dangerous('b'))]);
    await press('tab', 'y', 'Y', 'Y', 'Y');
    expect(source.paramsOf('request/decide')).toMatchObject([
      { request: 'a', decision: { type: 'approve' } },
    ]);
    expect(screen()).toContain('Dangerous: press y first.');
  });

  test('is confirmed with another key by someone who approves with Y', async () => {
    const { source, press, screen } = await openDashboard([asking('one', dangerous('a'))], {
      keys: { 'approval.approve': ['Y'] },
    });
    await press('tab', 'Y', 'Y');
    expect(source.deeds()).toEqual([]);
    expect(screen()).toContain('press Ctrl+Y');
    await press('ctrl+y');
    expect(source.deeds()).toEqual(['request/decide']);
  });
});

test.each([
  [
    { kind: 'command', command: 'ls', cwd: CWD, sandbox: 'outside' },
    'leaves the sandbox, and runs with your rights',
  ],
  [{ kind: 'command', command: 'ls', cwd: CWD, sandbox: 'inside' }, 'stays confined in the sandbox'],
  [{ kind: 'domain', domain: 'example.com' }, 'A confined command waits to reach this host'],
] as const)('%j is put in plain words', async (content, words) => {
  const asked = request('a', content);
  expect((await openDashboard([asking('one', asked)])).screen()).toContain(words);
  expect(requestText(asked, 'one')).toContain(words);
});

describe('the advice to use a sandbox', () => {
  const unconfined = (mode: Partial<Mode> = {}, fields: Partial<Session> = {}) =>
    record('one', {
      capabilities: { ...CAPABILITIES, enforcement: 'asking', optionalSandbox: true },
      mode: { ...modeFrom({}, 'large'), ...mode },
      ...fields,
    }).session;
  const tests = { ...command('a', 'npm test'), session: 'one' };

  test('names the two ways, in the bar and in `reeve inbox`', async () => {
    const { screen } = await openDashboard([{ session: unconfined(), outbox: [], requests: [tests] }]);
    for (const text of [screen(), groupText([tests], () => unconfined())]) {
      expect(text).toContain('`reeve set one --sandbox`');
      expect(text).toContain('`sandbox = true`');
    }
  });

  test('uses the id of a session whose name a shell would run', () => {
    expect(groupText([tests], () => unconfined({}, { name: '$(x)' }))).toContain('`reeve set one --sandbox`');
  });

  test.each<[string, Request, Session]>([
    ['an agent without the choice', tests, record('one').session],
    ['a sandboxed session', tests, unconfined({ sandboxed: true })],
    ['full access', tests, unconfined({ access: 'full' })],
    ['strict approvals', tests, unconfined({ approvals: 'strict' })],
    ['an ask rule', { ...tests, askedByRule: true }, unconfined()],
    ['an install', command('a', 'cd api && CI=1 npm install'), unconfined()],
    ['a push', command('a', 'git push'), unconfined()],
  ])('is not given for %s', (_, asked, session) => {
    expect(groupText([asked], () => session)).not.toContain('--sandbox');
  });
});
