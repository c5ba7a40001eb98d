import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportMarkdown, reportText } from '../../src/cli/commands/report/report-text.ts';
import { REPORT_REACH_MS } from '../../src/model/report.ts';
import { COMPLETED, runs } from '../rig/agent-events.ts';
import { finds, says, spends, startReviewing } from './rig.ts';

test('the report has every landing, what did not land and why, the denials, the findings and the cost', async () => {
  const { puppet, call, withFile, review, reviewerAnswers, beginTurn, recordOf } = await startReviewing();
  async function land(own, wishes) {
    await own.call('land/start', { wishes });
    return (await own.call('land/wait')).commit?.slice(0, 7);
  }
  const [a, b, c] = [await withFile('a'), await withFile('b'), await withFile('c')];
  const first = await land(a, { message: 'Change a', keep: true });
  a.write('a.txt', 'again\n');
  const second = await land(a, { message: 'Change a again', checks: ['test -e a.txt'] });
  await land(c, { checks: ['false'] });
  await b.call('message/send', { text: 'Go', mode: 'follow-up' });
  await beginTurn(b);
  for (const key of ['one', 'two']) {
    await puppet.emitOn(b.id, runs('rm -rf *', key));
    await call('request/decide', { request: recordOf(b).requests[0].id, decision: { type: 'deny' } });
  }
  await puppet.emitOn(b.id, spends(1000, 1.5), COMPLETED);
  await review(b);
  await reviewerAnswers(spends(500, null), finds('See ![x](http://x.invalid) <b>\n# Landed\u001b[2J'));
  await b.call('review/wait');

  const report = await call('report/read', { since: 0 });
  expect(a.session().archived).toBe(true);
  expect(reportText(report).replace(/^Since \S+/, 'Since')).toBe(
    `Since 2 landed, 2 not landed, 2 denied. 1.5k tokens, $1.50 (partial)

Landed
  a  on main as ${first}, untested
    ${first} Change a
  a  on main as ${second}, passed test -e a.txt
    ${second} Change a again

Not landed
  b  failed: The review by puppet left 1 finding
  c  failed: With its work on main, \`false\` failed with exit code 1.

Denied
  b  wants to run rm -rf * (2 times, by person)

Reviews
  b  The review by puppet left 1 finding
    b.txt:1: See ![x](http://x.invalid) <b> # Landed

Left out
  cost  No cost is known for 500 of the tokens.`,
  );
  expect(reportMarkdown(report)).toContain(
    String.raw`  - b.txt:1: See !\[x\](http\://x.invalid) \<b\> \# Landed`,
  );

  await a.call('session/remove');
  expect((await call('report/read', { since: 0 })).landed).toHaveLength(2);
  puppet.clock.advance(120_000);
  expect(reportText(await call('report/read', { since: 60_000 }))).toMatch(/: nothing landed\. 0 tokens$/);
});

test('a task lands what it mended for its review, and the report has the tasks that did not land', async () => {
  const { puppet, shop, call, turn, reviewerAnswers } = await startReviewing();
  const goal = {
    objective: 'Write b',
    criteria: [{ type: 'check', text: 'test -e b.txt' }],
    unsandboxed: true,
  };
  const run = { cwd: shop.path, settings: {}, turns: [], goal, grants: [] };
  const tasks = [
    { id: 'cart', after: [], run, land: 'merge', review: { agent: 'puppet', fix: true } },
    { id: 'tax', after: ['cart'], run, land: 'merge' },
    { id: 'docs', after: ['tax'], run, land: 'merge' },
  ];
  await call('backlog/load', { backlog: { id: 'night' }, tasks });
  await call('backlog/cancel', { tasks: [{ backlog: 'night', id: 'tax' }] });
  const cart = () => puppet.overview().records.find(({ session }) => session.task?.id === 'cart')?.session;
  await expect.poll(cart).toBeDefined();
  const write = (text: string) => () => writeFileSync(join(cart().cwd, 'b.txt'), text);
  await turn(cart(), write('b\n'), spends(100, 1), says('GOAL: done'));
  await reviewerAnswers(spends(40, null), finds('Wrong.'));
  await turn(cart(), write('better\n'));
  await reviewerAnswers(finds());

  const [night] = await call('backlog/wait', {});
  expect([shop.read('b.txt'), night.spent.partialCost]).toEqual(['better\n', { unpricedTokens: 40 }]);
  expect(await call('report/read', { since: 0 })).toMatchObject({
    landed: [{ task: 'night/cart', checks: ['test -e b.txt'] }],
    notLanded: [
      { name: 'night/tax', state: 'cancelled' },
      { name: 'night/docs', state: 'skipped', reason: expect.stringContaining('tax') },
    ],
  });
});

test('a report reaches back a year, and what only it reads is then deleted', async () => {
  const { puppet, call } = await startReviewing();
  const { landings, spending } = puppet.store();
  const landing = { session: 'a', name: 'a', task: null, repo: '/', target: 'main', commit: 'c', checks: [] };
  for (const at of [0, REPORT_REACH_MS + 60_000]) {
    landings.add({ ...landing, at });
    spending.addToDay(at, { tokens: { input: 1, output: 0 }, costUsd: null });
  }
  expect([landings.since(0).length, spending.since(0).tokens.input]).toEqual([1, 1]);
  puppet.clock.now = () => REPORT_REACH_MS + 60_000;
  await puppet.crash();
  expect((await call('report/read', { since: 0 })).since).toBe(60_000);
});
