/** The released supervisor of format 3 was killed over this store, with the puppet at work in each session. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Libsql from 'libsql';
import { expect, test } from 'vitest';
import { createDirectories } from '../../src/config/paths.ts';
import { modeFrom } from '../../src/model/session.ts';
import { COMPLETED, OPENED, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';

const FIXTURE = join(import.meta.dirname, 'format-3-under-way.db.gz');

/** `changes` are made to the store while it is of format 3. */
async function upgrade(changes = '') {
  const puppet = await startPuppet(
    { enforcement: 'asking' },
    { config: '[watchdogs]\nresume_after_limit = true' },
  );
  createDirectories(puppet.paths);
  const readOnly = { type: 'mode', mode: modeFrom({ access: 'read-only' }, 'model') };
  puppet.openEachWith((id) => {
    if (id.startsWith('pick-')) return [readOnly];
    const { turn } = puppet.store().records.read(id).session;
    return [{ ...OPENED, turn: turn && 'running', openRequests: ['q'] }];
  });
  await puppet.restartOn((path) => {
    writeFileSync(path, gunzipSync(readFileSync(FIXTURE)));
    const sqlite = new Libsql(path);
    for (const table of ['sessions', 'runs', 'grants'])
      sqlite.exec(`UPDATE ${table} SET data = replace(data, '/nowhere', '${puppet.cwd}')`);
    sqlite.exec(changes);
    sqlite.close();
  });
  const record = (name: string) => puppet.overview().records.find(({ session }) => session.name === name);
  const answer = (id: string, text: string) =>
    puppet.emitOn(
      id,
      { type: 'item', item: { kind: 'text', id: text, subagent: null, status: 'done', text } },
      COMPLETED,
    );
  async function takeMessage(name: string) {
    const { session, outbox } = record(name);
    await puppet.emitOn(session.id, STARTED, { type: 'delivered', message: outbox[0].id });
    return outbox[0].text;
  }
  return { ...puppet, record, answer, takeMessage, idOf: (name: string) => record(name).session.id };
}

test('a run goes on with the goal that it had under way, and is judged by it', async () => {
  const after = await upgrade();
  const { id } = after.record('pursuing').session.goal;
  await after.answer(after.idOf('pursuing'), 'GOAL: done');

  expect(await after.handle('run/wait', { run: 'pursuing' })).toMatchObject({
    state: 'done',
    goal: { id, state: 'verified', turns: 1 },
  });
});

test('a run goes on with its next turn', async () => {
  const after = await upgrade();
  await after.answer(after.idOf('stepping'), '1');
  expect(await after.takeMessage('stepping')).toBe('Two');
  await after.answer(after.idOf('stepping'), '2');

  expect(await after.handle('run/wait', { run: 'stepping' })).toMatchObject({
    state: 'done',
    stages: [{ answer: '1' }, { answer: '2' }],
  });
});

test('a pick that was under way is made again', async () => {
  const after = await upgrade();
  const { session: pick } = after.opens.find(({ session }) => session.startsWith('pick-'));
  await after.answer(pick, JSON.stringify({ answer: 'Red', fact: 1, consent: false }));

  expect(await after.handle('run/read', { run: 'picking' })).toMatchObject({
    state: 'running',
    decisions: [{ by: 'grant' }],
  });
});

test('a grant that ended with its run can come back with it', async () => {
  const after = await upgrade();
  const {
    grants: [{ grant }],
  } = after.store().runs.byId('cut-short');
  expect(after.store().grants.byId(grant.id).ended).not.toBeNull();
  after.supervisor().grants.reinstate([grant]);
  expect(after.store().grants.byId(grant.id)).toMatchObject({ ended: null, usesLeft: 2 });
});

test('work that waited for a usage limit goes on at the reset, with the message that it held', async () => {
  const after = await upgrade();
  after.clock.advance(3_600_000);
  expect(after.record('limited').outbox).toMatchObject([
    { from: 'watchdog' },
    { text: 'Next', delivery: 'queued' },
  ]);
});

test("calling that off keeps the agent's words on the limit", async () => {
  const after = await upgrade();
  await after.handle('session/interrupt', { session: after.idOf('limited') });
  expect(after.record('limited').session.failure).toMatch(/^No more today\. It resets at .* Retry then/);
});

test('only the sessions with nothing to do stay in the store', async () => {
  const after = await upgrade();
  const awake = after.supervisor().runners.awake();
  expect(awake.map(({ record }) => record.session.name)).toEqual([
    'pursuing',
    'stepping',
    'picking',
    'limited',
  ]);
});

test('what the released `daemon stop` had paused is taken up by resume --all, and nothing else', async () => {
  const stopped = 'The supervisor was stopped.';
  const hold = (note: string) => `UPDATE messages SET data = json_set(data, '$.note', '${note}')`;
  const pauseGoal = (reason: string) => `UPDATE sessions SET data = json_set(
    data, '$.goal.state', 'paused', '$.goal.reason', '${reason}', '$.goal.phase', json('{"type":"due"}')
  ) WHERE data ->> 'name' = 'pursuing'`;
  const atRest = `DELETE FROM runs; DELETE FROM requests; UPDATE sessions SET data = json_remove(
    json_set(data, '$.link', 'closed', '$.state', 'idle', '$.turn', null, '$.failure', null), '$.watch'
  )`;

  const after = await upgrade(`${atRest}; ${pauseGoal(stopped)}; ${hold(stopped)} WHERE delivered = 0`);
  expect(after.received).toEqual([]);
  expect(await after.handle('session/resume-all', {})).toMatchObject([
    { name: 'pursuing', work: 'its goal', trouble: undefined },
    { name: 'limited', work: '1 message', trouble: undefined },
  ]);
  expect(after.record('pursuing').session.goal.state).toBe('active');
  expect(await after.takeMessage('limited')).toBe('Next');

  const own = await upgrade(
    `${atRest}; ${pauseGoal('You paused it.')}; ${hold('The turn was interrupted.')}`,
  );
  expect(await own.handle('session/resume-all', {})).toEqual([]);
});
