/** Has the real supervisor write a store with one of everything, over an agent that raises every kind. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { createDirectories } from '../../src/config/paths.ts';
import { modeFrom } from '../../src/model/session.ts';
import { asks, COMPLETED, STARTED } from '../rig/agent-events.ts';
import { realCheckpoints } from '../rig/in-process.ts';
import { startPuppet } from '../rig/puppet.ts';
import { storeWork } from './store-story-of-work.ts';

const FILES = [
  { path: 'a.txt', change: 'add', movedTo: null, diff: '@@ -0,0 +1 @@\n+é\n', added: 1, removed: 0 },
];
const OPTIONS = [{ label: 'Red', description: 'warm' }];
const QUESTIONS = [
  {
    id: 'q',
    text: 'Which?',
    options: OPTIONS,
    typed: 'text',
    multiple: false,
    optional: false,
    secret: false,
  },
];
const ITEMS = [
  { kind: 'text', text: 'Grüße, 世界' },
  { kind: 'reasoning' },
  { kind: 'command', output: 'line\n'.repeat(14_000), exitCode: 0, durationMs: 5 },
  { kind: 'edit', files: FILES, status: 'denied' },
  { kind: 'tool', input: '{}', output: 'no', status: 'failed' },
  { kind: 'plan', steps: [{ text: 'first', status: 'done' }] },
  { kind: 'subagent', status: 'interrupted' },
  { kind: 'text', id: 'inner', subagent: 'subagent' },
  { kind: 'notice', level: 'warning' },
];
const REQUESTS = [
  { kind: 'command', command: 'ls', cwd: '/' },
  { kind: 'edit', files: FILES },
  { kind: 'tool', tool: 'fetch', input: '{}' },
  { kind: 'permission', permissions: ['network'] },
  { kind: 'question', questions: QUESTIONS },
  { kind: 'form', title: 'Sign up', questions: QUESTIONS },
  { kind: 'plan', plan: 'Do it.' },
  { kind: 'unknown', method: 'new/thing', raw: '{}' },
];
const COVERS = [
  { type: 'command', command: 'make' },
  { type: 'prefix', command: 'npm test' },
  { type: 'edit', glob: 'src/**' },
  { type: 'tool', tool: 'docs.search' },
  { type: 'answer', question: 'Go on?', answer: 'Yes' },
  { type: 'pick', question: 'Colour?', answers: ['Red'], facts: ['It is warm.'] },
];
const PNG = { name: 'dot.png', base64: Buffer.from('89504e470d0a1a0a', 'hex').toString('base64') };

const item = (content) => ({
  type: 'item',
  item: { id: content.kind, subagent: null, status: 'done', text: content.kind, ...content },
});

/** Returns the closed store's path, and the directory in which it all happened. */
export async function writeStore() {
  const config = '[landing]\nsandbox = false\n';
  const puppet = await startPuppet(
    { denialReason: true, images: true },
    { config, checkpoints: realCheckpoints },
  );
  createDirectories(puppet.paths);
  const { handle, emitOnLatest: emit } = puppet;
  const cwd = join(puppet.cwd, 'shop');
  const environment = { PATH: '/usr/bin:/bin' };
  const recordOf = (id) => puppet.supervisor().runner(id).record;
  const create = async (name, params = {}) =>
    (await handle('session/create', { cwd, name, ...params }, { environment, callId: name })).id;
  async function takeMessage(session) {
    await expect.poll(() => recordOf(session).outbox[0]?.delivery).toBe('sent');
    await puppet.emitOn(session, STARTED, { type: 'delivered', message: recordOf(session).outbox[0].id });
  }
  async function endTurn(session, ...events) {
    const { number } = puppet.store().turns.of(session).at(-1);
    await puppet.emitOn(session, ...events);
    await expect.poll(() => puppet.store().turns.byNumber(session, number).after).not.toBeNull();
  }
  function git(directory, commands) {
    for (const command of commands)
      execaSync('git', command.split(' '), { cwd: directory, env: environment, extendEnv: false });
  }
  const decide = (session, decision) =>
    handle('request/decide', { request: recordOf(session).requests[0].id, decision });

  mkdirSync(cwd);
  writeFileSync(join(cwd, 'Makefile'), 'all:\n');
  git(cwd, [
    'init -b main',
    'config user.name A',
    'config user.email a@example.invalid',
    'add .',
    'commit -m a',
  ]);
  await puppet.call('session/remove');
  puppet.clock.advance(Date.UTC(2026, 0, 15, 12));

  const grants = [];
  for (const cover of COVERS)
    grants.push(
      await handle('grant/add', { cover, dir: cwd, forMs: 3_600_000, uses: 2, pins: ['Makefile'] }),
    );
  await handle('grant/revoke', { grant: grants[1].id });
  const denial = { cover: { type: 'prefix', command: 'rm' }, deny: true, dir: cwd, forMs: 3_600_000 };
  await handle('grant/load', { file: join(cwd, 'grants.toml'), drafts: [denial] });

  const talk = await create('talk', { text: 'Say everything', images: [PNG] });
  await takeMessage(talk);
  const make = asks({ kind: 'command', command: 'make', cwd }, 'make');
  await emit({ ...make, request: { ...make.request, item: 'command' } }, ...ITEMS.map(item));
  await emit(
    { type: 'identified', agentSessionId: 'conversation' },
    { type: 'mode', mode: modeFrom({}, 'model') },
    { type: 'context', context: { used: 10, size: 100 } },
    { type: 'spent', counter: 'all', total: { tokens: { input: 7, output: 3 }, costUsd: 0.25 } },
  );
  for (const [index, decision] of [
    [0, { type: 'approve' }],
    [1, { type: 'deny', reason: 'Not that.' }],
    [4, { type: 'answer', answers: [['Red']] }],
  ]) {
    await emit(asks(REQUESTS[index], `decided${index}`));
    await decide(talk, decision);
  }
  await endTurn(talk, asks(REQUESTS[2], 'gone'), { type: 'request-closed', key: 'gone' }, COMPLETED);
  await handle('draft/save', { key: talk, text: 'Not sent yet' });

  const pursuer = await create('pursuer');
  const goal = { objective: 'Fix the login', criteria: [{ type: 'statement', text: 'It works.' }] };
  await handle('goal/set', { session: pursuer, draft: goal });
  await takeMessage(pursuer);
  await handle('goal/clear', { session: pursuer });
  await endTurn(pursuer, COMPLETED);
  const checked = { objective: 'Build it', criteria: [{ type: 'check', text: 'make' }], unsandboxed: true };
  await handle('goal/set', { session: pursuer, draft: checked });
  await takeMessage(pursuer);
  await handle('goal/pause', { session: pursuer });
  await endTurn(pursuer, COMPLETED);

  const task = { cwd, settings: {}, turns: [{ prompt: 'Count', plan: false }], grants: [], wait: false };
  const done = await handle('run/start', { ...task, id: 'done', name: 'done', schema: { type: 'number' } });
  await takeMessage(done.session);
  await endTurn(done.session, item({ kind: 'text', text: '{"value":3}' }), COMPLETED);
  await handle('run/wait', { run: 'done' });
  await takeMessage((await handle('run/start', { ...task, id: 'under-way', name: 'under-way' })).session);

  const branch = await create('branch', { text: 'Work apart', worktree: true });
  await takeMessage(branch);
  await endTurn(branch, { type: 'turn-ended', outcome: { status: 'interrupted' } });
  await handle('rewind/apply', { session: branch, scope: 'conversation' });
  writeFileSync(join(recordOf(branch).session.cwd, 'b.txt'), 'b\n');
  await handle('work/commit', { session: branch, message: 'Add b' });
  await handle('work/merge', { session: branch });
  await handle('draft/save', { key: branch, text: '' });

  await storeWork({ puppet, cwd, git, create, recordOf, takeMessage, endTurn });

  const asker = await create('asker', { text: 'Ask everything' });
  await takeMessage(asker);
  await emit(item({ kind: 'text', status: 'running' }), ...REQUESTS.map((each) => asks(each, each.kind)));
  await handle('message/send', { session: asker, text: 'Afterwards', mode: 'follow-up' });
  await handle('away/seen', {});
  await handle('grant/pause', { paused: true });
  const { wait, ...run } = task;
  const tasks = [
    { id: 'cart', after: [], land: 'none', run },
    { id: 'checkout', after: ['cart'], land: 'none', run },
  ];
  await puppet.handle(
    'backlog/load',
    { backlog: { id: 'night', parallel: 2, budget: { tokens: 1000 } }, tasks },
    { environment: {} },
  );
  await puppet.handle('backlog/cancel', { tasks: [{ backlog: 'night', id: 'cart' }] });
  await handle('store/reclaim', { dryRun: false });
  puppet.store().close();
  return { path: join(puppet.cwd, 'store.db'), directory: puppet.cwd };
}
