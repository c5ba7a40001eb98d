import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { CODEX, record } from './rig/samples.ts';

const WORKS = { sandboxChoice: 'unset', sandbox: { fault: null } };
const LACKS = { sandboxChoice: 'unset', sandbox: { fault: 'The sandbox needs socat.' } };

/** With the focus on the sandbox. */
async function openForm(report) {
  const dashboard = await openDashboard([], {
    prepare({ handlers }) {
      handlers['agent/list'] = () => [{ ...CODEX, ...report }];
    },
  });
  await dashboard.press('a', 'shift+tab', 'shift+tab', 'shift+tab', 'shift+tab', 'shift+tab');
  return dashboard;
}

test.each([
  ['works', WORKS, /sandbox +on /, 'run unasked'],
  ['does not work', LACKS, /sandbox +off +does not work here/, 'needs socat'],
  ['is off in the config', { ...WORKS, sandboxChoice: 'off' }, /sandbox +off /, 'with your rights'],
  ["is the agent's own", { sandboxChoice: 'always' }, /sandbox +on\n/, 'always has one'],
  ['is not to be had', { sandboxChoice: 'none' }, /sandbox +off +not for this agent/, 'cannot confine'],
])('the form shows a sandbox that %s', async (_, report, value, meaning) => {
  const { screen } = await openForm(report);
  expect(screen()).toMatch(value);
  expect(screen()).toContain(meaning);
  expect(screen().includes('← →')).toBe(!['always', 'none'].includes(report.sandboxChoice));
});

test('turned on where it does not work, the refusal is said once', async () => {
  const { source, press, wait, screen } = await openForm(LACKS);
  source.fail('session/create', 'The sandbox needs socat. Or do without it.');
  await press('right', 'enter');
  await wait();
  expect(screen()).toContain('Or do without it.');
  expect(screen().match(/needs socat/g)).toHaveLength(1);
});

test('turned off in the form, it is off for that session alone', async () => {
  const { source, press, wait, screen } = await openForm(WORKS);
  await press('right', 'enter');
  await wait();
  expect(source.paramsOf('session/create')).toMatchObject([{ settings: { sandbox: false } }]);
  await press('a');
  expect(screen()).toMatch(/sandbox +on/);
});

function asking(sandboxed: boolean) {
  const { session, ...rest } = record('one');
  const capabilities = { ...session.capabilities, enforcement: 'asking', optionalSandbox: true };
  return { ...rest, session: { ...session, capabilities, mode: { ...session.mode, sandboxed } } };
}

test.each([
  [true, 'asks for more · sandbox ·'],
  [false, 'asks for more · no sandbox ·'],
])('the heading shows what is in force: %s', async (sandboxed, words) => {
  const { screen } = await openDashboard([asking(sandboxed)], { size: [140, 30] });
  expect(screen()).toContain(words);
});

test('the palette does not call a sandbox more freedom', async () => {
  const { type, screen } = await openDashboard([asking(false)]);
  await type(':sandbox\non\n');
  expect(screen()).toContain('Ask less in one?');
});

test('the palette takes the sandbox away only after saying what that means', async () => {
  const { source, type, press, wait, screen } = await openDashboard([asking(true)]);
  await type(':sandbox\n');
  await type('off\n');
  expect(screen()).toContain('with your rights');
  expect(source.paramsOf('session/set')).toEqual([]);
  await wait();
  await press('y');
  await wait();
  expect(source.paramsOf('session/set')).toEqual([{ session: 'one', settings: { sandbox: false } }]);
});

test('approvals granted is not said to wait for the turn, as it decides the waiting requests too', async () => {
  const turn = { id: 'turn', purpose: 'work', phase: 'running', startedAt: 0 };
  const { type, screen } = await openDashboard([record('one', { state: 'working', turn })]);
  await type(':approvals\ngranted\n');
  expect(screen()).toContain('From now on: approvals granted');
});
