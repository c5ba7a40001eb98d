import { describe, expect, test } from 'vitest';
import { Decoder } from '../../src/terminal/decoder.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { asking, command, message, record, WORKING } from './rig/samples.ts';

/** The keys go through the real decoder, as the terminal's bytes. */
async function open(...[records, options]: Parameters<typeof openDashboard>) {
  const dashboard = await openDashboard(records, options);
  const decoder = new Decoder();
  async function keys(chunks: Iterable<string>, gapMs?: number) {
    for (const chunk of chunks) {
      const decoded = decoder.feed(Buffer.from(chunk), 0);
      dashboard.terminal.input(decoded.filter((input) => input.type !== 'reply'));
      await dashboard.wait(gapMs);
    }
  }
  return { ...dashboard, keys };
}

/** As kitty sends a letter while Caps Lock is on. */
const locked = (letter: string) => `\x1b[${letter.charCodeAt(0)};65;${letter.toUpperCase().charCodeAt(0)}u`;

describe('on a Russian layout', () => {
  test('the S key opens the composer, and what follows is text', async () => {
    const { keys, source } = await open([record('one')]);
    await keys('ыны, Ты\r', 90);
    expect(source.paramsOf('message/send')).toMatchObject([{ text: 'ны, Ты' }]);
  });

  test('the Y key approves when it stands alone, and not in a word', async () => {
    const { keys, source, wait } = await open([asking('one', command('a'))]);
    await keys('\t');
    await keys('нет', 90);
    await wait();
    expect(source.deeds()).toEqual([]);
    await keys('н');
    await wait();
    expect(source.paramsOf('request/decide')).toMatchObject([
      { request: 'a', decision: { type: 'approve' } },
    ]);
  });

  test('a sentence typed at the list does nothing', async () => {
    const { keys, source, wait, ending } = await open([record('one', WORKING)]);
    await keys('чуть позже, сейчас Файл не трогай\r', 90);
    await wait();
    expect([source.deeds(), ending()]).toEqual([[], null]);
  });

  test('one answer too many stays out of the draft, unless it starts a word', async () => {
    const { keys, screen } = await open([asking('one', command('a'))]);
    await keys('ы\t');
    await keys('н', 2500);
    await keys('н', 800);
    expect(screen()).toContain('nothing is left to answer');
    await keys('нет', 90);
    expect(screen()).toContain('› нет');
  });

  test('a character that the person has bound is itself', async () => {
    const { keys, source } = await open([asking('one', command('a'))], {
      keys: { 'approval.deny': ['n', 'н'] },
    });
    await keys('\tн');
    expect(source.paramsOf('request/decide')).toMatchObject([{ decision: { type: 'deny' } }]);
  });

  test('the editing keys work', async () => {
    const { keys, screen } = await open([record('one')]);
    await keys([...'ыда нет', '\x1b[27;5;1094~'], 90);
    expect(screen()).toContain('› да\n');
  });
});

describe('where н may be on the N key', () => {
  test('the first one says what it is taken for while it can be cancelled, and later ones act at once', async () => {
    const { keys, press, screen, source, wait } = await open([asking('one', command('a'), command('b'))]);
    await keys('\tн');
    expect(screen()).toContain('Taking н for y, not n. Esc cancels.');
    await press('escape');
    expect(screen()).toContain('Cancelled y: use a Latin layout.');
    await wait(5000);
    expect(source.deeds()).toEqual([]);

    await keys('\tн', 4000);
    await keys('н');
    expect(source.deeds()).toEqual(['request/decide', 'request/decide']);
  });

  test.each([
    ['a Serbian letter in a text', 'sјош\t'],
    ['the J key of a phonetic layout', '\tй'],
  ])('after %s it approves nothing, and a Latin key still answers', async (_, before) => {
    const { keys, screen, source, wait } = await open([asking('one', command('a'))]);
    await keys(`${before}н`);
    expect(screen()).toContain('Ignored н: y or n? Use a Latin layout.');
    await wait(5000);
    await keys('n');
    expect(source.paramsOf('request/decide')).toMatchObject([{ decision: { type: 'deny' } }]);
  });

  test('a terminal that names the key leaves no doubt', async () => {
    const { keys, source } = await open([asking('one', command('a'))]);
    await keys(['\t', '\x1b[1085::110;;1085u']);
    expect(source.paramsOf('request/decide')).toMatchObject([{ decision: { type: 'deny' } }]);
  });
});

test('a character of an unknown layout names the cause', async () => {
  const { keys, screen } = await open([record('one')]);
  await keys('ს');
  expect(screen()).toContain('Ignored ს: switch to a Latin layout.');
});

describe('Caps Lock', () => {
  test('where the terminal tells of it, F writes a follow-up in capitals, and forks nothing', async () => {
    const { keys, source } = await open([record('one')]);
    await keys([...[...'fok'].map(locked), '\r']);
    expect(source.deeds()).toEqual(['message/send']);
    expect(source.paramsOf('message/send')).toMatchObject([{ text: 'OK', mode: 'follow-up' }]);
  });

  test('elsewhere a stray capital names it, and the next capital that would act is held back once', async () => {
    const { keys, source, screen } = await open([record('one')]);
    await keys('J');
    expect(screen()).toContain('Ignored J: Caps Lock? The key is j.');
    await keys('F');
    expect(screen()).toContain('Ignored F: Caps Lock? If not, repeat.');
    expect(source.deeds()).toEqual([]);
    await keys('F');
    expect(source.deeds()).toEqual(['session/fork']);
  });

  test.each([
    ['PLEASE GO ON', []],
    ['see the README', ['session/fork']],
  ])('a draft of "%s" is taken for a sign of it, or not', async (draft, deeds) => {
    const { keys, press, source } = await open([record('one')]);
    await keys(`s${draft}`, 90);
    await press('escape');
    await keys('F');
    expect(source.deeds()).toEqual(deeds);
  });

  test('with no sign of it, a capital that acts says what it has done', async () => {
    const held = () => record('one', {}, [message('one', 'later', { delivery: 'held' })]);
    for (const before of ['', 'm']) {
      for (const capital of 'ADFHMORSX') {
        const { keys, source, screen } = await open([held()]);
        await keys(before);
        const unchanged = screen();
        await keys(capital);
        if (source.deeds().length > 0) expect(screen(), `${before} ${capital}`).not.toBe(unchanged);
      }
    }
  });
});
