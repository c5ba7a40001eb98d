import { describe, expect, test } from 'vitest';
import { markMatches } from '../../src/dashboard/transcript/matches.ts';
import { CLIPBOARD_BYTES } from '../../src/terminal/clipboard.ts';
import { span } from '../../src/terminal/styled.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { numbered, ran, record, said } from './rig/samples.ts';

/** Every item says `filler`, apart from the given ones. */
function history(count: number, special: Record<number, string>, session = 'one') {
  return Array.from({ length: count }, (_, index) =>
    said(session, index + 1, special[index + 1] ?? 'filler'),
  );
}

describe('/ in the transcript', () => {
  test('goes to the newest match, marks it, and steps both ways', async () => {
    const items = history(100, { 5: 'first Needle', 50: 'second needle' });
    const { press, type, screen, terminal } = await openDashboard([record('one')], { items });
    await press('enter');
    await type('/needle');
    expect(screen()).toContain('▌second needle');
    expect(screen()).toContain('Search · 1 of 2');
    expect(terminal.frame()).toContain('\x1b[7m');
    await press('enter', '[');
    expect(screen()).toContain('▌first Needle');
    expect(screen()).toContain('/needle 2 of 2');
    await press('[');
    expect(screen()).toContain('That is the oldest match.');
    await press(']', 'escape');
    expect(screen()).toContain('▌second needle');
    expect(screen()).not.toContain('/needle');
  });

  test('unfolds output, and shows a match in the part that is usually left out', async () => {
    const output = numbered(500, (number) => (number === 250 ? 'the needle' : `line ${number}`));
    const { press, type, screen } = await openDashboard([record('one')], {
      items: [ran('one', 1, 'make', output)],
    });
    await press('enter');
    await type('/needle\n');
    expect(screen()).toMatch(/237 lines left out · v opens it all\n.*the needle\n.*230 lines left out/);
  });

  test('steps through the matches of an item that is taller than the window', async () => {
    const text = numbered(200, (number) => (number % 90 === 0 ? `- needle ${number}` : '- filler'));
    const { press, type, screen } = await openDashboard([record('one')], { items: [said('one', 1, text)] });
    await press('enter');
    await type('/needle');
    expect(screen()).toContain('needle 180');
    await press('up');
    expect(screen()).toContain('needle 90');
  });

  test('reaches a page that was not loaded, even if Enter came with the query', async () => {
    const { press, send, wait, screen } = await openDashboard([record('one')], {
      items: history(1500, { 3: 'old needle' }),
    });
    await press('enter');
    send(...'/needle\n');
    await wait();
    expect(screen()).toContain('▌old needle');
  });

  test('says when nothing matches', async () => {
    const { press, type, wait, screen } = await openDashboard([record('one')], { items: history(300, {}) });
    await press('enter');
    await type('/.*(');
    await wait();
    expect(screen()).toContain('Search · no match');
  });
});

test('a match is marked across styles, and the text stays the same', () => {
  const marked = markMatches([span('a Nee', { bold: true }), span('dle (b)')], ['needle', '(']);
  expect(marked.map(({ text, style }) => (style?.inverse ? `<${text}>` : text)).join('')).toBe(
    'a <Nee><dle> <(>b)',
  );
});

describe('the palette', () => {
  const records = () => [record('one'), record('billing')];

  test('goes to a session by its name', async () => {
    const { type, screen } = await openDashboard(records());
    await type(':bill\n');
    expect(screen()).toContain('▸○ billing');
  });

  test('finds text in any session, and goes to it', async () => {
    const items = history(700, { 10: 'the invoice is late\x1b]0;x\x07' }, 'billing');
    const { type, wait, press, screen, terminal } = await openDashboard(records(), { items });
    await type(':invoice');
    await wait();
    expect(screen()).toContain('▸ billing  the invoice is late');
    expect(terminal.frame()).not.toContain('\x1b]');
    await press('enter');
    expect(screen()).toContain('▌the invoice is late');
  });
});

describe('C', () => {
  async function copied(text: string, environment = {}) {
    const dashboard = await openDashboard([record('one')], { items: [said('one', 1, text)], environment });
    await dashboard.press('enter', 'k', 'C');
    return { sent: dashboard.terminal.events.join(''), screen: dashboard.screen() };
  }

  test('copies the picked item, cleaned', async () => {
    const { sent, screen } = await copied('漢字\x1b[201~\nrm');
    expect(sent).toBe(`\x1b]52;c;${Buffer.from('漢字\nrm').toString('base64')}\x1b\\`);
    expect(screen).toContain('Copied 2 lines.');
  });

  test('also passes it through tmux', async () => {
    const { sent } = await copied('x', { TMUX: 'socket' });
    expect(sent).toBe('\x1b]52;c;eA==\x1b\\\x1bPtmux;\x1b\x1b]52;c;eA==\x1b\x1b\\\x1b\\');
  });

  test('copies the start of a huge item, ending on a whole character, and says so', async () => {
    const { sent, screen } = await copied(`a${'漢'.repeat(CLIPBOARD_BYTES)}`);
    expect(sent.length).toBeLessThan(100_000);
    expect(Buffer.from(sent.slice(7, -2), 'base64').toString()).toMatch(/^a漢+$/);
    expect(screen).toContain('Copied only the first 72 KiB.');
  });
});
