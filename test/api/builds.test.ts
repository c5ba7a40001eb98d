import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { z } from 'zod';
import { ApiConnection } from '../../src/api/connection.ts';
import { LiveSource } from '../../src/api/live-source.ts';
import { METHODS } from '../../src/api/methods.ts';
import { localRoute } from '../../src/api/route.ts';
import { ignorable, unknownTerm, vocabularyOf } from '../../src/api/vocabulary.ts';
import { createDirectories, resolvePaths } from '../../src/config/paths.ts';
import { canBeApproved } from '../../src/model/request.ts';
import { compareBuilds } from '../../src/version.ts';
import { command, record, said } from '../dashboard/rig/samples.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

const NEWER = { build: { version: '9.0.0', id: 'newer', madeAt: 1 }, vocabulary: vocabularyOf(METHODS) };

/** A supervisor of another build. It has only the methods in `results`, and those that return nothing. */
async function startOther(results, events = []) {
  const environment = { REEVE_HOME: temporaryDirectory() };
  const paths = resolvePaths(environment);
  createDirectories(paths);
  const called = [];
  const http = createServer();
  const server = new WebSocketServer({ server: http }).on('connection', (socket) =>
    socket.on('message', (data) => {
      const { id, method } = JSON.parse(data);
      called.push(method);
      if (method === 'overview/subscribe') {
        for (const [index, event] of events.entries())
          socket.send(JSON.stringify({ method: 'event', params: { seq: index + 1, event } }));
      }
      const error = { message: 'No such method.', data: { problem: 'usage' } };
      const result = { hello: { version: '0', pid: 0 }, ...results }[method];
      const isMissing = method === 'supervisor/describe' && !result;
      socket.send(JSON.stringify(isMissing ? { id, error } : { id, result: result ?? {} }));
    }),
  );
  await once(http.listen(paths.socket), 'listening');
  onTestFinished(() => {
    for (const client of server.clients) client.terminate();
    http.close();
  });
  return { environment, called };
}

test('builds are ordered by version, and under one version by when they were made', () => {
  const build = { version: '0.10.0', id: 'a', madeAt: 5 };
  expect(compareBuilds({ ...build, madeAt: 9 }, build)).toBe('same');
  expect(compareBuilds({ ...build, id: 'b', madeAt: 4 }, build)).toBe('older');
  expect(compareBuilds({ ...build, id: 'b', madeAt: 6 }, build)).toBe('newer');
  expect(compareBuilds({ version: '0.9.0', id: 'b', madeAt: 6 }, build)).toBe('older');
});

test.each([
  [{ name: 'a', list: [{ kind: 'old' }], hint: true }, undefined],
  [{ name: 'a', list: [], flag: undefined }, undefined],
  [{ name: 'a', list: [], flag: false }, 'flag'],
  [{ name: 'a', list: [{ kind: 'old' }, { kind: 'new' }] }, 'list.kind.new'],
])('of %j, an older supervisor lacks %s', (params, term) => {
  const older = z.object({ name: z.string(), list: z.array(z.object({ kind: z.enum(['old']) })) });
  const present = older.extend({
    list: z.array(z.object({ kind: z.enum(['old', 'new']) })),
    flag: z.boolean().optional(),
    hint: ignorable(z.boolean()),
  });
  expect(unknownTerm(present, params, vocabularyOf({ call: { params: older } }).call)).toBe(term);
});

test('what the first release lacks is refused before it is sent, with the cure', async () => {
  const { environment, called } = await startOther({});
  const connection = await ApiConnection.open(environment);
  expect(connection.build.version).toBe('0.1.0');
  await connection.call('session/resume', { session: 'a' });
  await expect(connection.call('session/resume', { session: 'a', replaceEnvironment: true })).rejects.toThrow(
    'lacks session/resume with replaceEnvironment. `reeve daemon restart` replaces it',
  );
  await expect(connection.call('mcp/check', { cwd: '/' })).rejects.toMatchObject({ code: 'version' });
  expect(called).toEqual(['hello', 'supervisor/describe', 'session/resume']);
});

describe('against a newer supervisor', () => {
  test('unknown events, changes and choices are passed over, and the rest arrives', async () => {
    const known = record('a');
    const settings = { model: 'm', approvals: 'by-lot' };
    const overview = { records: [{ ...known, session: { ...known.session, settings } }], rateLimits: [] };
    const changes = [
      { type: 'weather-changed' },
      { type: 'session-changed', session: known.session.id, fields: { activity: 'Dozing', state: 'dozing' } },
    ];
    const { environment, called } = await startOther({ 'supervisor/describe': NEWER }, [
      { type: 'overview', overview },
      { type: 'forecast' },
      { type: 'overview-changed', changes },
    ]);
    const source = new LiveSource(localRoute(environment));
    onTestFinished(() => source.close());

    const { records } = await source.ready();
    expect(records[0].session).toEqual({ ...known.session, settings: { model: 'm' }, activity: 'Dozing' });
    expect(source.state.reach).toEqual({ status: 'connected', age: 'newer' });
    expect(await source.hasLeftOut()).toBe(true);
    expect(called.filter((method) => method === 'hello')).toHaveLength(1);
  });

  test('a request that cannot be read whole is shown raw and cannot be approved, and an item says so', async () => {
    const known = command('r1', 'ls');
    const strange = { ...known, id: 'r2', kind: 'edit', files: [{ path: 'a', change: 'transmute' }] };
    const { environment } = await startOther({
      'supervisor/describe': NEWER,
      'overview/read': { records: [{ ...record('a'), requests: [known, strange] }], rateLimits: [] },
      'transcript/page': {
        items: [{ ...said('a', 1, ''), kind: 'song' }, said('a', 2, 'Hi')],
        hasOlder: false,
      },
    });
    const connection = await ApiConnection.open(environment);

    const { requests } = (await connection.call('overview/read', {})).records[0];
    expect(requests.map(canBeApproved)).toEqual([true, false]);
    expect(requests[1]).toMatchObject({ id: 'r2', raw: expect.stringContaining('transmute') });
    const { items } = await connection.call('transcript/page', { session: 'a', subagent: null });
    expect(items.map(({ text }) => text)).toEqual([expect.stringContaining('cannot show'), 'Hi']);
  });
});
