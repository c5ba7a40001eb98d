import { expect, test } from 'vitest';
import type { Landing, LandPreview } from '../../src/model/landing.ts';
import type { PullRequest } from '../../src/model/pull-request.ts';
import type { Session } from '../../src/model/session.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { record, WORKING } from './rig/samples.ts';
import { inWorktree, landPreview, serveLanding, serveWork } from './rig/work.ts';

type Options = Parameters<typeof openDashboard>[1];

function open(
  sessions: Record<string, Partial<Session>>,
  preview: Partial<LandPreview> = {},
  options: Options = {},
) {
  const records = Object.entries(sessions).map(([name, fields]) =>
    record(name, { ...inWorktree(name, [`${name}.ts`]), ...fields }),
  );
  return openDashboard(records, {
    size: [80, 24],
    ...options,
    prepare(source) {
      serveWork(source);
      serveLanding(source, preview);
    },
  });
}

function landing(fields: Partial<Landing>): Landing {
  return {
    id: 'l0',
    wishes: { squash: true },
    target: 'main',
    queuedAt: 0,
    phase: 'ended',
    handBacks: 0,
    ...fields,
  };
}

const failedCheck = { command: 'npm test', exitCode: 1, evidence: 'ran 3\n\x1b[2Jtotal is not defined\n' };
const STOPPED = landing({
  result: { outcome: 'check-failed', commit: null, reason: 'It failed.', failedCheck },
});

test('Tab, M and y land finished work, and lead on to the next', async () => {
  const { press, screen, source } = await open({ one: {}, two: {} });
  await press('tab', 'M');
  expect(screen()).toMatch(
    /Land one on main\?.*Puts 1 commit on main.*in a sandbox.*npm test.*Allow for clock skew.*one\.ts/s,
  );
  await press('y');
  expect(source.paramsOf('land/start')).toEqual([
    { session: 'one', tree: 'tree-1', wishes: { into: 'main' } },
  ]);
  expect(screen()).toMatch(/queued for main.*two +is ready to land/s);
});

test('the commits of a session that is still at work are not counted yet', async () => {
  const { press, screen } = await open({ one: WORKING }, { commits: 0, uncommitted: [] });
  await press('M');
  expect(screen()).toMatch(/still at work.*Puts its work on main.*Message, so far/s);
});

test('each choice takes one key, starts as the config has it, and a check and a message can be typed', async () => {
  const { press, type, wait, screen, source } = await open(
    { one: {} },
    { checks: [], sandboxed: false, defaults: { squash: true } },
  );
  await press('M');
  expect(screen()).toMatch(/Untested: it has no check · c adds one.*☑ squash/s);
  await press('s', 'p', 'H', 'K', 'c');
  await type('make test\n');
  await wait();
  await press('e');
  await type(' too\n');
  await wait();
  expect(screen()).toMatch(/Pushes 1 commit to origin.*with no sandbox.*make test/s);
  await press('y');
  const switches = { squash: false, pullRequest: true, handBack: true, keep: true };
  expect(source.paramsOf('land/start')).toMatchObject([
    { wishes: { ...switches, checks: ['make test'], message: 'Allow for clock skew too' } },
  ]);
});

test.each([
  ['a goal that is not verified', { unverified: 'Its goal is paused.' }, 'U', { unverified: true }],
  ['a conflict', { conflicts: ['a.ts'] }, 'H', { handBack: true }],
])('%s needs a key of its own before y counts', async (_, preview, key, wishes) => {
  const { press, screen, source } = await open({ one: {} }, preview);
  await press('M', 'y');
  expect([screen(), source.deeds()]).toEqual([expect.stringContaining(` · ${key} `), []]);
  await press(key, 'y');
  expect(source.paramsOf('land/start')).toMatchObject([{ wishes }]);
});

test('no prose, Enter, paste or early key lands', async () => {
  const { press, type, paste, send, wait, source } = await open({ one: {} });
  await type('My yak says yes\n');
  await wait();
  await press('escape');
  send('M');
  await wait(300);
  await press('y', 'enter', 'enter');
  await type('yes why y\n');
  await wait();
  await paste('y');
  expect([source.paramsOf('land/preview').length, source.deeds()]).toEqual([1, []]);
});

test('a refusal is shown with the work as it is now', async () => {
  const { press, screen, source } = await open({ one: {} });
  await press('M');
  serveLanding(source, { message: 'Later work' });
  source.fail('land/start', 'The work has changed since it was shown.');
  await press('y');
  expect(screen()).toMatch(/has changed since.*Later work/s);
});

test('work that changed since its diff was read does not land from that diff', async () => {
  const { press, screen, source } = await open({ one: {} });
  await press('d');
  serveWork(source, []);
  await press('M', 'y');
  expect([screen(), source.deeds()]).toEqual([expect.stringContaining('has changed since you read'), []]);
});

test.each<[string, Partial<Session>]>([
  ['queued for main', { landing: landing({ phase: 'queued' }) }],
  ['checking: npm test', { landing: landing({ phase: 'checking', check: 'npm test' }) }],
  ['handed back', { ...WORKING, landing: landing({ phase: 'handed-back', handBacks: 1 }) }],
  ['check failed: npm test', { landing: STOPPED }],
  [
    'landed abc1234 on main, untested',
    { activityCause: 'merge', landed: { commit: 'abc1234def', target: 'main', at: 0, checks: [] } },
  ],
])('at 45 columns a row says: %s', async (words, fields) => {
  const { screen } = await open({ one: fields }, {}, { size: [45, 20] });
  expect(screen()).toContain(words);
});

test('at 45 columns a row and a heading give the checks, conflicts and review of a pull request', async () => {
  const pullRequest: PullRequest = {
    url: 'https://example.com/pull/7',
    number: 7,
    state: 'open',
    head: 'abc',
    checks: 'failing',
    review: 'changes-requested',
    hasConflicts: true,
  };
  const { press, screen } = await open({ one: { pullRequest } }, {}, { size: [45, 24] });
  expect(screen()).toContain('PR ✗ conflict changes');
  await press('enter');
  expect(screen()).toMatch(/PR #7 · checks failing · conflicts\s+changes requested/);
});

test('Tab leads to a landing that stopped, with its evidence, and H hands it back', async () => {
  const { press, screen, source } = await open({ one: { landing: STOPPED } });
  await press('tab');
  expect(screen()).toMatch(/total is not defined.*one +did not land.*H hand back/s);
  await press('M');
  expect(screen()).toMatch(/☑ squash.*Last time: check failed.*ran 3/s);
  await press('escape', 'H');
  expect(source.paramsOf('land/start')).toEqual([
    { session: 'one', wishes: { squash: true, handBack: true } },
  ]);
});

test('H hands back on that row of the list too', async () => {
  const { press, source } = await open({ one: { landing: STOPPED } });
  await press('H');
  expect(source.deeds()).toEqual(['land/start']);
});

test('the palette offers to discard the work before it offers to undo a discard', async () => {
  const { press, type, screen } = await open({ one: {} });
  await press(':');
  await type('discard');
  expect(screen()).toMatch(/Discard its work.*Rewind/s);
});

test('x cancels a landing, which M does not begin twice', async () => {
  const { press, screen, source } = await open({ one: { landing: landing({ phase: 'queued' }) } });
  await press('M');
  expect(screen()).toContain('It is landing already · x cancels that');
  await press('x');
  expect(source.deeds()).toEqual(['land/cancel']);
});

test('M lands the marked sessions in order, and leaves out one that needs a say-so', async () => {
  const { press, screen, source } = await open({ a: {}, b: {}, c: {} });
  source.handlers['land/preview'] = ({ session }) =>
    landPreview(session === 'b' ? { unverified: 'Its goal is paused.' } : {});
  await press('space', 'j', 'space', 'j', 'space', 'M');
  expect(screen()).toMatch(/Land 2 sessions\?.*b is left out: Its goal is paused/s);
  await press('y');
  expect(source.paramsOf('land/start')).toMatchObject([{ session: 'a' }, { session: 'c' }]);
  expect(screen()).toContain('1 left out');
});

test('m leads to the immediate merge, and so do the keys of an earlier config', async () => {
  const usual = await open({ one: {} });
  await usual.press('M', 'm', 'y');
  expect(usual.source.deeds()).toEqual(['work/merge']);

  const { press, screen } = await open(
    { one: {} },
    {},
    { keys: { 'session.merge': ['M'], 'landing.message': ['w'] } },
  );
  await press('M');
  expect(screen()).toMatch(/Merge one into main\?.*No check runs.*w edits it/s);
});

test('the page lists a file that the person made by hand, and warns of what a pull request would publish', async () => {
  const { press, screen } = await open(
    { one: {} },
    { uncommitted: ['by-hand.ts'], remote: 'origin', unpublished: 2 },
  );
  await press('M');
  await expect.poll(screen).toMatch(/2 files.*one\.ts.*by-hand\.ts/s);
  expect(screen()).not.toContain('unpushed');
  await press('p');
  expect(screen()).toContain('builds on 2 unpushed commits of your main');
});

test('the pane shows the error of a failed check rather than its stack', async () => {
  const evidence = `SyntaxError: Unexpected end\n${'    at load (loader.js:1:1)\n'.repeat(6)}`;
  const failedCheck = { ...STOPPED.result.failedCheck, evidence };
  const { screen } = await open({
    one: { landing: { ...STOPPED, result: { ...STOPPED.result, failedCheck } } },
  });
  await expect.poll(screen).toContain('SyntaxError: Unexpected end');
});
