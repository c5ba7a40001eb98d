import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cases } from '../rig/cases.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { asking, command, message, question, record, request, WORKING } from './rig/samples.ts';

const three = () => [asking('one', command('a')), asking('two', command('b')), asking('three', command('c'))];
const opened = (session: string, id: string) =>
  ({ type: 'request-opened', session, request: { ...command(id), session } }) as const;

describe('a request', () => {
  test('that appears during a pause in typing does not take the next key', async () => {
    const { source, type, wait, screen } = await openDashboard([record('one', WORKING)]);
    await type('str');
    await wait(2000);
    source.change(opened('one', 'a'));
    await wait();
    await type('y again');
    expect(screen()).toContain('› try again');
    expect(source.deeds()).toEqual([]);
  });

  test('is not decided by Enter or Esc, and does not trap the focus', async () => {
    const { source, press, screen } = await openDashboard(three());
    await press('tab', 'enter', 'enter', 'escape', 'escape', 'enter');
    expect(source.deeds()).toEqual([]);
    expect(screen()).toContain('Tab to answer');
  });

  test('is not decided by y or n outside the bar', async () => {
    const { source, press, screen } = await openDashboard(three());
    await press('y', 'n');
    expect(source.deeds()).toEqual([]);
    expect(screen()).toContain('Ignored n: it does nothing here.');
  });

  test('is not decided by pasted text', async () => {
    const { source, press, paste, screen } = await openDashboard(three());
    await paste('x');
    await press('tab');
    await paste('y');
    expect(source.deeds()).toEqual([]);
    expect(screen()).toContain('Ignored the paste');
  });
});

describe('a decision key', () => {
  test('does not count until the request has been on screen for a moment', async () => {
    const { source, send, wait, press, screen } = await openDashboard([record('one', WORKING)]);
    source.change(opened('one', 'a'));
    await wait(200);
    send('tab', 'y');
    await wait();
    expect(screen()).toContain('only just appeared');
    expect(source.deeds()).toEqual([]);
    await press('y');
    expect(source.deeds()).toEqual(['request/decide']);
  });

  test('counts 400 ms after the request appeared', async () => {
    const { source, send, wait } = await openDashboard([record('one', WORKING)]);
    source.change(opened('one', 'a'));
    await wait(400);
    send('tab', 'y');
    await wait(160);
    expect(source.deeds()).toEqual(['request/decide']);
  });

  test('does not count while a stalled link keeps the request from the person', async () => {
    const { source, terminal, wait, press } = await openDashboard([record('one', WORKING)]);
    const recover = terminal.stall();
    source.change(opened('one', 'a'));
    await wait(5000);
    await press('tab', 'y');
    expect(source.deeds()).toEqual([]);
    recover();
    await wait();
    await press('y');
    expect(source.deeds()).toEqual(['request/decide']);
  });

  test.each(['yes', 'ok y', 'no', 'Not that\n', 'yy'])('does not count inside %j', async (text) => {
    const { source, press, type, wait, screen } = await openDashboard(three());
    await press('tab');
    await type(text);
    await wait();
    expect(source.deeds()).toEqual([]);
    expect(screen()).toContain('Ignored');
  });

  test('does not count just after typing in the composer', async () => {
    const { source, type, send, wait } = await openDashboard(three());
    await type('sreall');
    send('tab', 'y');
    await wait();
    expect(source.deeds()).toEqual([]);
  });

  test.each([
    [250, 33, 90],
    [500, 33, 90],
    [660, 100, 30],
    [660, 100, 1],
    [660, 100, 2],
  ])(
    'held (repeating after %i ms, every %i ms, %i times) answers one request',
    async (firstRepeatMs, repeatMs, repeats) => {
      const { source, press, hold } = await openDashboard(three());
      await press('tab');
      await hold('y', { firstRepeatMs, repeatMs, repeats });
      expect(source.deeds()).toEqual(['request/decide']);
    },
  );

  test('does nothing if the request is replaced during its silence', async () => {
    const { source, press, send, wait } = await openDashboard(three());
    await press('tab');
    send('y');
    source.change({ type: 'request-closed', session: 'one', id: 'a' });
    await wait();
    expect(source.deeds()).toEqual([]);
  });

  test('does nothing if the content changed under the same id', async () => {
    const { source, press, send, wait } = await openDashboard([asking('one', command('a'))]);
    await press('tab');
    send('y');
    source.change({ type: 'request-closed', session: 'one', id: 'a' });
    source.change({
      ...opened('one', 'a'),
      request: { ...command('a', 'other'), session: 'one', digest: 'new' },
    });
    await wait();
    expect(source.deeds()).toEqual([]);
  });
});

describe('once the inbox is empty', () => {
  async function answeredFromComposer() {
    const dashboard = await openDashboard([asking('one', command('a'))]);
    await dashboard.type('sdraft ');
    await dashboard.press('tab');
    return dashboard;
  }

  test('a late or held y stays out of the draft', async () => {
    const { source, press, hold, type, screen } = await answeredFromComposer();
    await press('y', 'y');
    expect(screen()).toContain('nothing is left to answer');
    await hold('y');
    await type('end');
    expect(screen()).toContain('› draft end');
    expect(source.deeds()).toEqual(['request/decide']);
  });

  test('a word that starts with y keeps its first letter', async () => {
    const { press, type, screen } = await answeredFromComposer();
    await press('y');
    await type('you', 200);
    expect(screen()).toContain('› draft you');
  });

  test('a second Enter after a reason does not send the draft', async () => {
    const { source, press, type } = await answeredFromComposer();
    await press('N');
    await type('because\n\n');
    expect(source.deeds()).toEqual(['request/decide']);
  });

  test('a request that arrives next does not get a late y', async () => {
    const { source, press, wait } = await openDashboard([asking('one', command('a'))]);
    await press('tab', 'y');
    source.change(opened('one', 'b'));
    await wait();
    await press('y');
    expect(source.paramsOf('request/decide')).toHaveLength(1);
  });
});

test('the rest of a reason goes nowhere if its request is withdrawn', async () => {
  const { source, press, type } = await openDashboard([asking('one', command('a'))]);
  await press('s', 'tab', 'N');
  await type('do not ');
  source.change({ type: 'request-closed', session: 'one', id: 'a' });
  await type('send all this\n');
  expect(source.deeds()).toEqual([]);
});

describe('x', () => {
  test('interrupts when it stands alone', async () => {
    const { source, press } = await openDashboard([record('one', WORKING)]);
    await press('x');
    expect(source.paramsOf('session/interrupt')).toEqual([{ session: 'one' }]);
  });

  test.each(['xml', 'box', 'jx'])('does not interrupt inside %j', async (text) => {
    const { source, type, wait } = await openDashboard([record('one', WORKING)]);
    await type(text);
    await wait();
    expect(source.deeds()).toEqual([]);
  });
});

describe('prose typed into the wrong place', () => {
  const busy = () => {
    const outbox = [message('one', 'first', { delivery: 'held' }), message('one', 'second', { position: 1 })];
    const choice = request('q', {
      kind: 'question',
      questions: [question('Which?', ['a', 'b'], { typed: 'text' })],
    });
    return [record('one', WORKING, outbox), asking('two', choice, command('a'))];
  };
  const PLACES = { list: ['j'], transcript: ['j', 'enter'], outbox: ['j', 'm'], bar: ['tab'] };
  const SENTENCES = [
    'please fix the tests\n',
    'cc me on success\n',
    'can you add a test\n',
    'XXX is a placeholder\n',
    'DDL first, then Stop\n',
    'Really remove it\n',
    'make a list\n',
    'edit the readme\n',
    'Just keep going\n',
    'quick question\n',
    'this is fine\n',
    '1 more thing\n',
  ];

  test.each(Object.entries(PLACES))('does nothing in the %s', async (_, keys) => {
    for (const sentence of SENTENCES) {
      const { source, press, type, wait, ending } = await openDashboard(busy());
      await press(...keys);
      await type(sentence, 110);
      await wait();
      expect({ sentence, deeds: source.deeds(), ending: ending() }).toEqual({
        sentence,
        deeds: [],
        ending: null,
      });
    }
  });

  test('never decides, interrupts, stops, removes or compacts, whatever it says', async () => {
    const word = fc.string({ unit: fc.constantFrom(...'ynNxXDcRlSt12jkme '), minLength: 3, maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...Object.values(PLACES)),
        word,
        fc.integer({ min: 0, max: 140 }),
        async (keys, text, gap) => {
          const { source, press, type, wait } = await openDashboard(busy());
          await press(...keys);
          await type(`${text}.\n`, gap);
          await wait();
          expect(source.deeds()).toEqual([]);
        },
      ),
      { seed: 1, numRuns: cases(150) },
    );
  });

  test('cannot confirm a compaction even when typed slowly', async () => {
    const { source, type, wait } = await openDashboard([record('one')]);
    await type('cycle', 300);
    await wait();
    expect(source.deeds()).toEqual([]);
  });

  test.each(['X', 'D', 'c'])('cannot confirm by holding %s', async (key) => {
    const { source, hold } = await openDashboard([record('one')]);
    await hold(key);
    expect(source.deeds()).toEqual([]);
  });
});

test('keys that arrive in one chunk still work', async () => {
  const { source, send, wait } = await openDashboard(['a', 'b', 'c', 'd'].map((name) => record(name)));
  send(...'jjjsgo on\n');
  await wait();
  expect(source.paramsOf('message/send')).toEqual([{ session: 'd', text: 'go on', mode: 'steer' }]);
});

test.each([
  ['yes no', 250],
  ['next', 170],
])('%j at %i ms a key, just after writing, decides nothing', async (prose, gapMs) => {
  const { source, type, send, wait } = await openDashboard([asking('one', command('a'))]);
  await type('shello');
  send('tab');
  await wait(500);
  await type(prose, gapMs);
  await wait();
  expect(source.deeds()).toEqual([]);
});

test.each(['xml', 'quick', '!important'])('%j at ordinary speed does nothing', async (word) => {
  const { source, type, wait, ending } = await openDashboard([asking('one', command('a'))]);
  await type(word, 170);
  await wait();
  expect([source.deeds(), ending()]).toEqual([[], null]);
});

test('a late y under a new request says how to get to it', async () => {
  const { source, press, screen } = await openDashboard([asking('one', command('a'))]);
  await press('tab', 'y');
  source.change(opened('one', 'b'));
  await press('y');
  expect(screen()).toContain('Ignored y: Tab for the new request.');
});
