import { expect, test } from 'vitest';
import { z } from 'zod';
import { ApiEvent } from '../../src/api/events.ts';
import { METHODS } from '../../src/api/methods.ts';
import { ChangeBatcher } from '../../src/hosts/change-batcher.ts';
import { createGatherers } from '../../src/hosts/gather.ts';
import { mapMarked } from '../../src/hosts/marked.ts';
import { manualClock } from '../rig/puppet.ts';

const mapping = { id: (id) => `box:${id}`, name: (name) => `box:${name}`, time: (time) => time - 5 };

test("ids and times are translated, and an agent's data that looks like them is not", () => {
  const message = { id: 'm', session: 's', createdAt: 10, text: 's', schema: { session: 's', at: 10 } };
  const event = {
    type: 'overview-changed',
    changes: [{ type: 'message-changed', session: 's', message }, 7],
  };
  expect(mapMarked(ApiEvent, event, mapping).changes).toEqual([
    {
      type: 'message-changed',
      session: 'box:s',
      message: { ...message, id: 'box:m', session: 'box:s', createdAt: 5 },
    },
    7,
  ]);
});

test('every field of the API that is named like a time, a session, a request or a grant is marked', () => {
  const unmarked = new Set();
  /** Builds a value for each leaf, and sees whether translating changes it. */
  function visit(root, node, wrap, key) {
    for (const option of node.anyOf ?? node.oneOf ?? node.allOf ?? []) visit(root, option, wrap, key);
    if (node.items) visit(root, node.items, (value) => wrap([value]), key);
    for (const [name, field] of Object.entries(node.properties ?? {}))
      visit(root, field, (value) => wrap({ [name]: value }), name);
    const isTime = node.type === 'number' && /^(at|since|until|deadline)$|(At|Since)$/.test(key);
    const isId = node.type === 'string' && /^(session|request|grants?)$/.test(key);
    const sample = wrap(isTime ? 10 : 'x');
    if ((isTime || isId) && JSON.stringify(mapMarked(root, sample, mapping)) === JSON.stringify(sample))
      unmarked.add(key);
  }
  for (const schema of [
    ApiEvent,
    ...Object.values(METHODS).flatMap(({ params, result }) => [params, result]),
  ])
    visit(schema, z.toJSONSchema(schema, { unrepresentable: 'any' }), (value) => value, '');
  // A size of the context, a date out of a grant file, and a build's, which no machine's clock concerns.
  expect([...unmarked].sort()).toEqual(['compactedAt', 'expiresAt', 'madeAt']);
});

test('chatter is merged for a second, and goes ahead of anything that matters', () => {
  const [clock, lines] = [manualClock(), []];
  const batcher = new ChangeBatcher(clock, (line) => lines.push(JSON.parse(line)));
  const pass = (message) => batcher.pass(JSON.stringify(message), message);
  const change = (fields) =>
    pass({
      method: 'event',
      params: {
        seq: 99,
        event: { type: 'overview-changed', changes: [{ type: 'session-changed', session: 's', fields }] },
      },
    });
  change({ activity: 'One', costUsd: 1 });
  change({ activity: 'Two' });
  expect(lines).toEqual([]);
  clock.advance(1000);
  change({ activity: 'Three' });
  change({ state: 'needs-you' });
  change({ activity: 'Four' });
  pass({ id: 1, result: {} });
  expect(lines.map(({ id, params }) => id ?? [params.seq, params.event.changes[0].fields])).toEqual([
    [1, { activity: 'Two', costUsd: 1 }],
    [2, { activity: 'Three' }],
    [3, { state: 'needs-you' }],
    [4, { activity: 'Four' }],
    1,
  ]);
});

test('the ledgers of two machines page as one, newest first', async () => {
  const ledgers = new Map([
    [null, [9, 6, 5, 1]],
    ['box', [8, 7, 2]],
  ]);
  const list = createGatherers(async (_, paramsFor) => ({
    failures: [],
    answers: [...ledgers].map(([host, times]) => {
      const { before = Infinity, limit } = paramsFor(host);
      return {
        host,
        result: times
          .map((at, index) => ({ at, seq: times.length - index }))
          .filter(({ seq }) => seq < before)
          .slice(0, limit),
      };
    }),
  }))['ledger/list'];
  const rows = [];
  for (let page = 0; page < 4; page += 1) rows.push(...(await list({ limit: 2, before: rows.at(-1)?.seq })));
  expect(rows.map(({ at }) => at)).toEqual([9, 8, 7, 6, 5, 2, 1]);
});
