import { describe, expect, test } from 'vitest';
import type { HostState } from '../../src/api/source.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import { NOTHING_SPENT } from '../../src/model/spending.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { grant, proposal, serveGrants } from './rig/grants.ts';
import type { MemorySource } from './rig/memory-source.ts';
import { asking, CODEX, CWD, command, record, request, WORKING } from './rig/samples.ts';

const THERE = '/srv/box/shop';
const REASON = 'box refused the key. Add it there.';
const AWAY: Partial<HostState> = { reach: { status: 'away', reason: REASON, since: START - 5 * 60_000 } };
const CONNECTING: Partial<HostState> = { reach: { status: 'connecting' }, isHeard: false };
const CONNECTED: Partial<HostState> = { reach: { status: 'connected' }, isHeard: true };

const remote = (fields = {}) => record('box:far', { cwd: THERE, ...fields });
const make = (id = 'box:r', openedAt = START - 1000) => ({
  ...request(id, { kind: 'command', command: 'make', cwd: THERE }),
  openedAt,
});

function open(
  records: SessionRecord[],
  box: Partial<HostState> = {},
  options: Parameters<typeof openDashboard>[1] = {},
) {
  return openDashboard(records, {
    size: [110, 32],
    ...options,
    prepare(source) {
      source.host('box', box);
      options.prepare?.(source);
    },
  });
}

function delayed() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

const hostsOf = (source: MemorySource, wanted: string) =>
  source.calls.filter(({ method }) => method === wanted).map(({ host }) => host);

describe("a host's session", () => {
  test('the bar says on which machine each command would run', async () => {
    const { press, screen } = await open([asking('box:far', make()), asking('near', command('a'))]);
    expect(screen()).toMatch(/box:far wants to run on box.*in ~\/shop on box/s);
    await press('tab', 'y');
    expect(screen()).toMatch(/near wants to run on this machine.*in ~\/shop on this machine/s);
  });

  test('is shown by its own home, renamed without the prefix, and has no pane to go to', async () => {
    const elsewhere = { how: 'hooks', where: 'a terminal', pane: { socket: 's', id: '%1' } };
    const { press, type, screen, source } = await open([remote({ elsewhere })]);
    expect(screen()).toContain('box:far  ~/shop');
    await press('w');
    expect(screen()).toContain('It runs on box, and this tmux cannot');
    await press('e');
    await type('ther\n');
    expect(source.paramsOf('session/rename')).toEqual([{ session: 'box:far', name: 'farther' }]);
  });

  test('gets images from this machine', async () => {
    const { press, type, screen, source } = await open([remote()], {}, { images: [`${CWD}/a.png`] });
    await press('s');
    await type('see @a.png ');
    expect(screen()).toMatch(/a\.png.* from this machine/);
    await press('enter');
    expect(source.paramsOf('message/send')).toMatchObject([{ images: [{ base64: btoa(`${CWD}/a.png`) }] }]);
  });

  test.each([[['H']], [[':', ...'model', 'enter']]])('its machine lists the agents for %j', async (keys) => {
    const { press, source } = await open([remote()]);
    await press(...keys);
    expect(hostsOf(source, 'agent/list')).toEqual(['box']);
  });

  test('a grant for its directory is tried and made there', async () => {
    const far = { ...asking('box:far', make()), session: remote({ state: 'needs-you' }).session };
    const prepare = (source) => serveGrants(source, proposal('box:far', 'make'));
    const { press, screen, source } = await open([far], {}, { prepare });
    await press('tab', 'p', 'tab', 'tab', 'right', 'enter');
    expect(screen()).toContain('all sessions in ~/shop on box');
    await press('y');
    expect(source.paramsOf('grant/add')).toMatchObject([{ dir: THERE }]);
    expect([hostsOf(source, 'grant/try').at(-1), hostsOf(source, 'grant/add')]).toEqual(['box', ['box']]);
  });

  test('shares no file with the same path on another machine', async () => {
    const work = { repository: '/shop', files: ['a.ts'], added: 1, removed: 0 };
    const { screen } = await open([record('near', { work }), remote({ work })]);
    expect(screen()).toMatch(/\+1 −0/);
    expect(screen()).not.toContain('⚠');
  });

  test('its usage stands beside the days of all machines', async () => {
    const { press, screen, source } = await open([remote()]);
    source.handlers['usage/read'] = ({ session }) => ({
      turns: [],
      days: [{ ...NOTHING_SPENT, day: session ? '2031-01-01' : '2031-02-02' }],
    });
    await press('u');
    expect(screen().match(/2031-\S+/g)).toEqual(['2031-02-02']);
  });

  test("stays usable while this machine's supervisor is away", async () => {
    const { press, type, wait, source } = await open([asking('box:far', make()), record('near')]);
    source.reach({ status: 'away', reason: 'It was stopped.' });
    await press('tab', 'y');
    await wait();
    await press('s');
    await type('go on\n');
    await wait();
    await press('escape', '!');
    expect(source.deeds()).toEqual(['request/decide', 'message/send', 'grant/pause']);
  });
});

describe('choosing the machine', () => {
  test('the form asks that host, and a late answer stays with the host that gave it', async () => {
    const { press, screen, source } = await open([record('near')]);
    const late = delayed();
    source.host('slow');
    source.handlers['agent/list'] = async (_, host) => {
      if (host === 'slow') await late.promise;
      return [{ ...CODEX, name: `agent-of-${host}` }];
    };
    source.handlers['directory/complete'] = async (_, host) => {
      if (host === 'slow') await late.promise;
      return [`~/dir-of-${host}/`];
    };
    await press('a', 'tab', 'left', 'down');
    expect(screen()).toMatch(/machine +slow.*looking…/s);
    await press('up', 'left', 'down');
    late.resolve();
    await press('right');
    expect(screen()).toMatch(/machine +box.*agent-of-box.*dir-of-box/s);
    expect(screen()).not.toContain('of-slow');
    await press('ctrl+u', ...'app', 'enter');
    expect(source.calls.filter(({ method }) => method === 'session/create')).toMatchObject([
      { host: 'box', params: { cwd: '/srv/box/app', agent: 'agent-of-box' } },
    ]);
  });

  test('the picker imports from the machine that it names', async () => {
    const { press, screen, source } = await open([record('near')]);
    const late = delayed();
    source.handlers['import/list'] = async (_, host) => {
      if (host === null) await late.promise;
      const entry = { agent: 'codex', agentSessionId: 'x', cwd: THERE, updatedAt: START, session: null };
      return { found: [{ ...entry, title: `stored on ${host}` }], troubles: [] };
    };
    source.handlers['import/take'] = () => ({ id: 'box:new' });
    await press('I', 'ctrl+t');
    late.resolve();
    await press('down');
    expect(screen()).toMatch(/Import a session on box.*stored on box.*~\/shop/s);
    await press('enter');
    expect(hostsOf(source, 'import/take')).toEqual(['box']);
  });
});

describe('a host that is away', () => {
  test('keeps its rows, marked and counted apart, and says why', async () => {
    const { press, screen, source, wait } = await open([remote(WORKING), record('near', WORKING)], AWAY);
    source.host('other', CONNECTING);
    source.follow([]);
    await wait();
    expect(screen()).toContain('box away · other connecting · 1 working · 1 stale');
    expect(screen()).toContain(`${REASON} U tries now.`);
    expect(screen()).toContain('stale 5m, was working');
    expect(screen()).toContain('The transcript loads once box is back.');
    await press('?');
    expect(screen()).toMatch(/Machines.*box +box refused the key.*other +connecting/s);
    source.fail('supervisor/start', 'The link broke.');
    await press('escape', 'U');
    expect(hostsOf(source, 'supervisor/start')).toEqual(['box']);
    expect(screen().trimEnd().split('\n').at(-1)).toContain(REASON);
  });

  test('its request goes last, and a decision on it is neither sent nor kept', async () => {
    const records = [asking('box:far', make()), asking('near', command('a'))];
    const { press, wait, screen, source } = await open(records, AWAY);
    await press('tab', 'y');
    await wait();
    await press('tab', 'y');
    expect(screen()).toMatch(/cannot be decided: box is away.*box is away\. Try again/s);
    source.host('box', CONNECTED);
    await wait();
    expect(source.paramsOf('request/decide')).toMatchObject([{ request: 'a' }]);
    await press('y');
    expect(source.paramsOf('request/decide')).toHaveLength(2);
  });

  test('! names it, and the header and the grants show the partial pause', async () => {
    const { press, screen, source } = await open([remote()], AWAY);
    source.change({
      type: 'grant-changed',
      grant: grant('make', { id: 'box:g', session: null, dir: THERE }),
    });
    source.handlers['grant/pause'] = () => {
      source.change({ type: 'paused', paused: true });
      throw new Error('Paused everywhere but on box, which could not be reached.');
    };
    await press('!');
    expect(screen()).toMatch(/paused except on box.*Paused everywhere but on box/s);
    await press('p', 'X');
    expect(screen()).toMatch(/stale 5m · .*directory ~\/shop on box.*box is away\./s);
  });
});

describe('a host that answers late', () => {
  test('rings only for what was asked since the dashboard opened, and once', async () => {
    const { source, terminal, wait } = await open([record('near')], CONNECTING, {
      alerts: { desktop: true },
    });
    source.host('box', CONNECTED, [
      asking('box:old', make()),
      record('box:done', { unread: true }),
      asking('box:new', make('box:n', START + 500)),
    ]);
    await wait(10_000);
    source.host('box', AWAY);
    await wait();
    source.change({
      type: 'request-opened',
      session: 'box:done',
      request: { ...make('box:m'), session: 'box:done' },
    });
    source.host('box', CONNECTED);
    await wait(10_000);
    expect(terminal.events.map((event) => event.match(/box:\w+/g))).toEqual([['box:new'], ['box:done']]);
  });

  test('loses no draft', async () => {
    const drafts = { 'comments box:far': '[]', 'handoff box:far': 'Kept', 'handoff box:gone': 'Dropped' };
    const { source, wait } = await open([], CONNECTING, {
      prepare: (given) => Object.assign(given.drafts, drafts),
    });
    expect(source.drafts).toEqual(drafts);
    source.host('box', CONNECTED, [remote()]);
    await wait();
    expect(Object.keys(source.drafts)).toEqual(['comments box:far', 'handoff box:far']);
  });

  test('joins the summary of the time away, and is marked as seen only then', async () => {
    const report = {
      since: START - 3_600_000,
      failed: [],
      waiting: 0,
      decidedByGrants: 0,
      spent: NOTHING_SPENT,
    };
    const { source, screen, wait } = await open([record('near')], CONNECTING, {
      prepare({ handlers }) {
        handlers['away/read'] = (_, host) => ({ ...report, finished: [host ? 'box:far' : 'near'] });
      },
    });
    expect([screen().includes('Away 1h: near replied'), hostsOf(source, 'away/seen')]).toEqual([
      true,
      [null],
    ]);
    source.host('box', CONNECTED, [remote()]);
    await wait();
    expect(screen()).toContain('Away 1h: near, box:far replied');
    expect(hostsOf(source, 'away/seen')).toContain('box');
  });

  test('is waited for by the pane that watches its session', async () => {
    const purpose = { type: 'watch', session: 'box:far' } as const;
    const { source, screen, wait } = await open([], CONNECTING, { purpose });
    expect(screen()).toContain('Waiting for box…');
    source.host('box', CONNECTED, [remote()]);
    await wait();
    expect(screen()).toContain('box:far  ~/shop');
  });

  test('is waited for by the popup', async () => {
    const { source, screen, wait, ending } = await open([], CONNECTING, { purpose: { type: 'answer' } });
    await wait(10_000);
    expect([ending(), screen().includes('Waiting for box…')]).toEqual([null, true]);
    source.host('box', CONNECTED);
    await wait(3000);
    expect(ending()?.exit).toBe('left');
  });
});
