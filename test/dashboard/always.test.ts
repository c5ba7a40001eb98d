import { expect, test } from 'vitest';
import type { Cover, GrantOffer } from '../../src/model/grant.ts';
import { inboxOf } from '../../src/model/overview.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { grant } from './rig/grants.ts';
import type { MemorySource } from './rig/memory-source.ts';
import { asking, CWD, command } from './rig/samples.ts';

const TESTS: Cover = { type: 'prefix', command: 'npm test' };
const OFFER: GrantOffer = { covers: [TESTS], repo: CWD, approvedBefore: 8, waiting: [] };
const one = () => [asking('one', command('a', 'npm test -- auth'))];

function later() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

function offering(fields: Partial<GrantOffer> = {}, arrival: Promise<void> = Promise.resolve()) {
  const offer = { ...OFFER, ...fields };
  return (source: MemorySource) => {
    source.handlers['grant/offer'] = () => arrival.then(() => offer);
    source.handlers['grant/always'] = ({ request, covers }) => {
      for (const { id, session } of inboxOf({ records: source.state.overview?.records ?? [] })) {
        if ([request, ...offer.waiting].includes(id)) source.change({ type: 'request-closed', session, id });
      }
      return covers.map((cover, index) => grant('', { id: `g${index}`, cover }));
    };
  };
}

test('A grants what the bar showed, passes over the requests that this answers, and Ctrl+X takes it back', async () => {
  const records = [...one(), asking('two', command('b', 'npm test')), asking('three', command('c'))];
  const { source, press, screen } = await openDashboard(records, {
    size: [80, 24],
    prepare: offering({ waiting: ['b'] }),
  });
  await press('tab');
  expect(screen()).toContain(
    ' A always, for every agent in ~/shop: run npm test …\n   approved 8 times before · also answers 1 waiting request',
  );
  await press('A');
  expect(source.paramsOf('grant/always')).toEqual([{ request: 'a', digest: 'digest-a', covers: [TESTS] }]);
  expect(screen()).toContain('1 of 1  three wants to run');
  expect(screen()).toContain('Always allowed (Ctrl+X takes it back): run npm test …');
  await press('ctrl+x');
  expect(screen()).toContain('Taken back, but what ran has run.');
  await press('ctrl+x');
  expect(source.paramsOf('grant/revoke')).toEqual([{ grant: 'g0' }]);
});

test('it can be taken back from the composer, and again if that fails', async () => {
  const { source, press, screen } = await openDashboard(one(), { prepare: offering() });
  source.fail('grant/revoke', 'The disk is full.');
  await press('s', 'tab', 'A', 'ctrl+x');
  expect(screen()).toContain('Steer one');
  expect(screen()).toContain('Not taken back: The disk is full.');
  source.handlers['grant/revoke'] = () => ({});
  await press('ctrl+x');
  expect(screen()).toContain('Taken back');
});

test('a popup stays open long enough to take it back', async () => {
  const { source, press, wait, ending } = await openDashboard(one(), {
    purpose: { type: 'answer' },
    prepare: offering(),
  });
  await press('A');
  await wait(2000);
  await press('ctrl+x');
  expect(source.deeds()).toEqual(['grant/always', 'grant/revoke']);
  await wait(6000);
  expect(ending()).not.toBeNull();
});

test.each<[number, number]>([
  [80, 24],
  [40, 24],
])('at %i by %i, a late offer moves nothing and delays only A', async (...size) => {
  const arrival = later();
  const { source, press, send, wait, screen } = await openDashboard(one(), {
    size,
    prepare: offering({}, arrival.promise),
  });
  const row = () => screen().split('\n').indexOf(' $ npm test -- auth');
  await press('tab', 'A');
  expect(screen()).toContain('not known yet');
  const before = row();
  arrival.resolve();
  await wait(300);
  expect(screen()).toContain('approved 8 times before');
  expect(row()).toBe(before);
  await press('A');
  expect(screen()).toContain('Ignored A: this has only just');
  expect(source.deeds()).toEqual([]);
  send('A');
  await wait();
  expect(source.deeds()).toEqual(['grant/always']);
});

test.each([
  ['y', ['request/decide']],
  ['A', []],
])('an offer that comes just after %s leads to %j', async (key, deeds) => {
  const arrival = later();
  const { source, press, send, wait } = await openDashboard(one(), {
    prepare: offering({}, arrival.promise),
  });
  await press('tab');
  send(key);
  arrival.resolve();
  await wait(10);
  await wait();
  expect(source.deeds()).toEqual(deeds);
});

test('A in a word does nothing, and held it grants once', async () => {
  const { source, press, type, wait, hold } = await openDashboard([...one(), asking('two', command('b'))], {
    prepare: offering(),
  });
  await press('tab');
  await type('Also add A test');
  await wait();
  expect(source.deeds()).toEqual([]);
  await hold('A');
  expect(source.deeds()).toEqual(['grant/always']);
});

test.each<[number, number]>([
  [80, 24],
  [40, 12],
])('at %i by %i, an offer that does not fit is shown in full first', async (...size) => {
  const covers: Cover[] = [TESTS, { type: 'command', command: `make ${'target '.repeat(14)}LAST` }];
  const { source, press, screen } = await openDashboard(one(), { size, prepare: offering({ covers }) });
  await press('tab');
  expect(screen()).toContain('A shows all that it would cover');
  for (let presses = 0; presses < 2 && !screen().includes('approved 8'); presses += 1) await press('A');
  expect(screen()).toMatch(/run npm test ….*LAST.*approved 8/s);
  expect(source.deeds()).toEqual([]);
  await press('A');
  expect(source.paramsOf('grant/always')).toMatchObject([{ covers }]);
});

test('without an offer the bar says why, and a dangerous command is not even asked about', async () => {
  const { source, press, screen } = await openDashboard(
    [...one(), asking('two', { ...command('b'), danger: 'deletes folders' })],
    {
      prepare: offering({ covers: [], whyNot: 'grants are paused' }),
    },
  );
  await press('tab');
  expect(screen()).toContain('No standing grant is offered, as grants are paused.');
  await press('A', 'j', 'A');
  expect(screen()).toContain('A dangerous command gets no standing grant.');
  expect(source.paramsOf('grant/offer')).toEqual([{ request: 'a' }]);
  expect(source.deeds()).toEqual([]);
});

test('an older supervisor is mentioned only to someone who presses A', async () => {
  const { source, press, screen } = await openDashboard(one());
  await press('tab');
  expect(screen()).not.toMatch(/always|too old/);
  await press('A');
  expect(screen()).toContain('too old');
  await press('y');
  expect(source.deeds()).toEqual(['request/decide']);
});

test('a refusal brings the requests back', async () => {
  const { source, press, screen } = await openDashboard([...one(), asking('two', command('b'))], {
    prepare: offering({ waiting: ['b'] }),
  });
  source.fail('grant/always', 'The offer has changed.');
  await press('tab', 'A');
  expect(screen()).toContain('The offer has changed.');
  expect(screen()).toContain('1 of 2');
});

test("a host's offer names its machine, and goes by its home", async () => {
  const { press, screen } = await openDashboard([asking('box:one', command('box:a'))], {
    prepare(source) {
      source.host('box');
      offering({ repo: '/srv/box/shop' })(source);
    },
  });
  await press('tab');
  expect(screen()).toContain('for every agent in ~/shop on box: run npm test …');
});

test("the person's own A and Ctrl+X win, and the screen names the spare keys", async () => {
  const { source, press, screen } = await openDashboard([asking('zero', command('z')), ...one()], {
    keys: { 'approval.approve': ['A'], 'session.interrupt': ['ctrl+x'] },
    prepare: offering(),
  });
  await press('tab', 'A');
  expect(screen()).toContain('Ctrl+A always');
  await press('ctrl+a');
  expect(screen()).toContain('Ctrl+Q takes it back');
  expect(source.deeds()).toEqual(['request/decide', 'grant/always']);
});
