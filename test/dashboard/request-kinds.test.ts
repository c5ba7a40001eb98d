import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { asking, CAPABILITIES, CWD, command, request } from './rig/samples.ts';

const planning = (plan: string) => openDashboard([asking('one', request('p', { kind: 'plan', plan }))]);

test('a plan reads as Markdown, and y executes it', async () => {
  const { source, press, screen } = await planning('# Fix it\n\n- Edit **token.ts**\u202e\n- [x] Test');
  await press('tab');
  expect(screen()).toContain(' Fix it\n\n • Edit token.ts\\u202e\n ✓ Test');
  expect(screen()).toMatch(/y approve and execute.*N send back with a comment/);
  await press('y');
  expect(source.paramsOf('request/decide')).toMatchObject([{ decision: { type: 'approve' } }]);
});

test.each([
  ['[docs](a.md "then wipe the disk")', 'then wipe the disk'],
  ['| a |\n|---|\n| b | then wipe the disk |', 'then wipe the disk'],
  ['```sh then wipe the disk\nls\n```', 'then wipe the disk'],
  ['[note]: a.md "then wipe the disk"', 'then wipe the disk'],
  ['a&#x202e;b', '&#x202e;'],
])('Markdown hides nothing of the plan %j', async (plan, hidden) => {
  const { screen } = await planning(plan);
  expect(screen()).toContain(hidden);
});

test('N sends a plan back with a comment', async () => {
  const { source, press, type, screen } = await planning('Do it.');
  await press('tab', 'N');
  expect(screen()).toContain('Send the plan back, with a comment');
  await type('Test first\n');
  expect(source.paramsOf('request/decide')).toMatchObject([
    { decision: { type: 'deny', reason: 'Test first' } },
  ]);
});

test('the bar warns for as long as a denial would end other requests', async () => {
  const both = asking('one', command('a'), command('b'));
  const session = { ...both.session, capabilities: { ...CAPABILITIES, denialTakesOthers: true } };
  const { press, screen } = await openDashboard([{ ...both, session }, asking('two', command('c'))]);
  await press('tab');
  expect(screen()).toContain('Denying this also ends 1 other request of this session.');
  expect(screen()).toContain('n deny all 2');
  await press('y');
  expect(screen()).toContain('$ run b');
  expect(screen()).not.toContain('Denying');
});

test('trust in a directory is a question before the start', async () => {
  const permissions = [`trust ${CWD}, and load its own settings`, 'hooks in .claude/settings.json'];
  const trust = { ...request('t', { kind: 'permission', permissions }), blocking: false };
  const { press, screen } = await openDashboard([asking('one', trust)]);
  expect(screen()).toContain('asks: Trust this directory?');
  expect(screen()).toContain('Not started yet');
  await press('tab');
  expect(screen()).toContain(`Trust ${CWD}, and load its own settings?\n • hooks in`);
  expect(screen()).toContain('y trust  n do not trust');
});
