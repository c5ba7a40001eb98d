import { expect, test } from 'vitest';
import type { SessionRecord } from '../../src/model/overview.ts';
import { Problem } from '../../src/model/problem.ts';
import type { Request } from '../../src/model/request.ts';
import type { Session } from '../../src/model/session.ts';
import { type Dashboard, openDashboard } from './rig/dashboard.tsx';
import { asking, CAPABILITIES, CWD, command, HOME, request } from './rig/samples.ts';

/** A session in a worktree of its own, whose request has its name for an id. */
function testing(name: string, asked: object = {}, fields: Partial<Session> = {}): SessionRecord {
  const root = `${HOME}/trees/${name}`;
  const work = { repository: CWD, root, startCommit: null, edited: [], files: [], added: 0, removed: 0 };
  const record = asking(name, request(name, { kind: 'command', command: 'npm test', cwd: root, ...asked }));
  return { ...record, session: { ...record.session, cwd: root, work, ...fields } };
}

const three = () => ['one', 'two', 'three'].map((name) => testing(name));
const decided = (type: string, id: string) => ({ request: id, digest: `digest-${id}`, decision: { type } });
const decisions = ({ source }: Dashboard) => source.paramsOf('request/decide');

test('one command in three worktrees is one request, and one y approves each by its own digest', async () => {
  const records = [testing('one'), asking('other', command('x')), testing('two', { reason: 'To be sure' })];
  const dashboard = await openDashboard([...records, testing('three')], { size: [80, 24] });
  const { press, screen } = dashboard;
  await press('tab');
  expect(screen()).toContain('4 need you');
  expect(screen()).toContain('1 of 2  3 sessions want to run');
  expect(screen()).toContain('in ~/trees/one and 2 other worktrees');
  expect(screen()).toContain('from one, two, three\n why To be sure');
  expect(screen()).toContain('y approve all 3  n deny all 3');
  await press('tab');
  expect(screen()).toContain('2 of 2  other wants to run');
  await press('k', 'y');
  expect(decisions(dashboard)).toEqual(['one', 'two', 'three'].map((id) => decided('approve', id)));
  expect(screen()).toContain('1 of 1  other wants to run');
});

test('the offer and the advice speak of the whole group, and count other requests apart', async () => {
  const capabilities = { ...CAPABILITIES, enforcement: 'asking', optionalSandbox: true } as const;
  const group = ['one', 'two'].map((name) => testing(name, {}, { capabilities }));
  const covers = [{ type: 'prefix' as const, command: 'npm test' }];
  const { press, screen } = await openDashboard([...group, testing('three', { command: 'npm test auth' })], {
    prepare({ handlers }) {
      handlers['grant/offer'] = () => ({ covers, repo: CWD, approvedBefore: 0, waiting: ['two', 'three'] });
    },
  });
  await press('tab');
  expect(screen()).toContain('not approved before · answers all 2 · also answers 1 waiting request');
  expect(screen()).toContain('`reeve set SESSION --sandbox`');
});

test('s answers them singly, and then puts the rest together again', async () => {
  const dashboard = await openDashboard(three());
  const { press, screen } = dashboard;
  await press('tab', 's');
  expect(screen()).toContain('1 of 3  one wants to run');
  await press('j', 'n', 's');
  expect(screen()).toContain('from three, one');
  await press('y');
  expect(decisions(dashboard)).toEqual([
    decided('deny', 'two'),
    decided('approve', 'three'),
    decided('approve', 'one'),
  ]);
  expect(screen()).toContain('Approved for 2 sessions: run npm test');
});

test('a reason for denying goes to all of them', async () => {
  const dashboard = await openDashboard(three());
  await dashboard.press('tab', 'N');
  await dashboard.type('not now\n');
  await dashboard.wait();
  expect(decisions(dashboard)).toMatchObject(
    Array(3).fill({ decision: { type: 'deny', reason: 'not now' } }),
  );
});

test('one that comes while the person reads waits for a turn of its own', async () => {
  const dashboard = await openDashboard([testing('one'), testing('two')]);
  await dashboard.press('tab');
  dashboard.source.change({ type: 'session-added', record: testing('late') });
  await dashboard.wait();
  expect(dashboard.screen()).toContain('1 of 2  2 sessions want to run');
  await dashboard.press('y');
  expect(decisions(dashboard)).toEqual(['one', 'two'].map((id) => decided('approve', id)));
  expect(dashboard.screen()).toContain('1 of 1  late wants to run');
});

test('one that joins just before Tab must be on screen for a moment too', async () => {
  const { source, send, wait, screen } = await openDashboard([testing('one'), testing('two')]);
  source.change({ type: 'session-added', record: testing('late') });
  send('tab', 'y');
  await wait();
  expect(screen()).toContain('Ignored y: this has only just appeared.');
  expect(source.deeds()).toEqual([]);
});

test('when the first is answered elsewhere, the bar stays with the rest', async () => {
  const dashboard = await openDashboard([asking('other', command('x')), ...three()]);
  await dashboard.press('tab', 'j');
  dashboard.source.change({ type: 'request-closed', session: 'one', id: 'one' });
  await dashboard.wait();
  await dashboard.press('y');
  expect(decisions(dashboard)).toEqual(['two', 'three'].map((id) => decided('approve', id)));
});

test('a decision that fails is named, and its request is back in the bar', async () => {
  const { source, press, screen } = await openDashboard(three());
  const usual = source.handlers['request/decide'];
  source.handlers['request/decide'] = async (params) => {
    if (params.request === 'two') throw new Problem('failed', 'The disk is full.');
    return (await usual?.(params)) ?? {};
  };
  await press('tab', 'y');
  expect(screen()).toContain('Not for two: The disk is full.');
  expect(screen()).toContain('1 request in two');
});

function marked(record: SessionRecord, fields: Pick<Request, 'danger' | 'askedByRule'>): SessionRecord {
  return { ...record, requests: record.requests.map((open) => ({ ...open, ...fields })) };
}

function inAnotherRepository(record: SessionRecord): SessionRecord {
  const { session } = record;
  return {
    ...record,
    session: { ...session, work: session.work && { ...session.work, repository: '/srv' } },
  };
}

test.each<[string, SessionRecord]>([
  ['its command', testing('two', { command: 'npm test ' })],
  ['its folder', testing('two', { cwd: `${HOME}/trees/two/api` })],
  ['its repository', inAnotherRepository(testing('two'))],
  ['leaving the sandbox', testing('two', { sandbox: 'outside' })],
  ['its extras', testing('two', { extras: ['network access'] })],
  ['its rights', testing('two', {}, { capabilities: { ...CAPABILITIES, enforcement: 'asking' } })],
  ['an ask rule', marked(testing('two'), { askedByRule: true })],
  ['its machine', testing('box:two')],
])('a request that differs in %s stands alone', async (_, other) => {
  const dashboard = await openDashboard([testing('one'), other], { prepare: (source) => source.host('box') });
  await dashboard.press('tab', 'y');
  expect(decisions(dashboard)).toHaveLength(1);
});

test('dangerous commands, and two of one session, stand alone', async () => {
  const dangerous = ['one', 'two'].map((name) => marked(testing(name), { danger: 'deletes files' }));
  const twice = asking('three', command('a', 'ls'), command('b', 'ls'));
  expect((await openDashboard([...dangerous, twice])).screen()).toContain('1 of 4');
});

test('tools with the same input are one, and so are hosts', async () => {
  const tool = (id: string, input: string) => asking(id, request(id, { kind: 'tool', tool: 'find', input }));
  const host = (id: string) => asking(id, request(id, { kind: 'domain', domain: 'example.com' }));
  const { press, screen } = await openDashboard([
    tool('a', '1'),
    tool('b', '1'),
    tool('c', '2'),
    host('d'),
    host('e'),
  ]);
  await press('tab');
  expect(screen()).toContain('1 of 3  2 sessions want to use a tool');
  await press('k');
  expect(screen()).toContain('3 of 3  2 sessions want to reach a host');
});
