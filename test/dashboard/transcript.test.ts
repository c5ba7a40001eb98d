import { expect, test } from 'vitest';
import { type Scrollable, windowAt } from '../../src/dashboard/transcript/scroll.ts';
import type { Item } from '../../src/model/item.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { numbered, ran, record, said, WORKING } from './rig/samples.ts';

const paragraphs = (count: number) =>
  Array.from({ length: count }, (_, index) => said('one', index + 1, `para ${index + 1}.`));
const read = (items: Item[]) => openDashboard([record('one', WORKING)], { items, size: [60, 20] });

test('the pane follows the selection, and streams', async () => {
  const items = [said('one', 1, 'From one'), said('two', 1, 'From two')];
  const { source, press, wait, screen } = await openDashboard([record('one'), record('two')], { items });
  expect(screen()).toContain('From one');
  await press('j');
  source.stream({ type: 'delta', seq: 1, text: ', and more' });
  await wait(40);
  expect(screen()).toContain('From two, and more');
  expect(screen()).not.toContain('From one');
});

test('a scrolled transcript stays put while text arrives, and says that there is more', async () => {
  const { source, press, wait, screen } = await read(paragraphs(50));
  await press('enter', 'pageup');
  const before = screen();
  expect(before).toContain('↓ more below');
  source.stream({ type: 'item', item: said('one', 51, 'The newest') });
  await wait();
  expect(screen()).toBe(before);
  await press('G');
  expect(screen()).toContain('The newest');
  expect(screen()).not.toContain('more below');
});

test('older pages load on demand, and are let go at the end', async () => {
  const { source, press, screen } = await read(paragraphs(900));
  await press('enter');
  expect(source.state.transcripts[0]?.items).toHaveLength(200);
  await press('g');
  expect(screen()).toContain('para 1.');
  await press('G');
  expect(source.state.transcripts[0]?.items).toHaveLength(200);
  expect(screen()).toContain('para 900.');
});

test('k and j pass every line of a tall item, and j ends by following', async () => {
  const tall = said(
    'one',
    2,
    numbered(40, (number) => `- row ${number};`),
  );
  const { source, press, wait, screen } = await read([said('one', 1, 'Top'), tall, said('one', 3, 'Bottom')]);
  await press('enter');
  for (const key of ['k', 'j']) {
    let seen = screen();
    for (let count = 0; count < 10; count += 1) {
      await press(key);
      seen += screen();
    }
    for (let number = 1; number <= 40; number += 1) expect(seen).toContain(`row ${number};`);
    expect(screen()).toContain(key === 'k' ? '▌Top' : ' Bottom');
  }
  source.stream({ type: 'item', item: said('one', 4, 'Later') });
  await wait();
  expect(screen()).toContain('Later');
});

test('a picked command unfolds into sight, and folds again', async () => {
  const { press, screen } = await read([...paragraphs(20), ran('one', 21, 'npm test', 'first\nall passed')]);
  await press('enter', 'k', 'enter');
  expect(screen()).toContain('all passed');
  await press('enter');
  expect(screen()).not.toContain('all passed');
});

test('v opens the whole item in the pager, cleaned', async () => {
  const paged: string[] = [];
  const { source, press } = await openDashboard([record('one')], {
    items: [ran('one', 1, 'cat log', 'preview')],
    programs: { page: async (text) => void paged.push(text) },
  });
  source.handlers['item/read'] = () => ran('one', 1, 'cat log', 'the \x1b[2Jwhole');
  await press('enter', 'k', 'v');
  expect(paged).toEqual([expect.stringContaining('the whole')]);
});

test("Enter reads a sub-agent's transcript, and Esc comes back", async () => {
  const scout: Item = { ...said('one', 1, 'scout'), kind: 'subagent', id: 'sub' };
  const { press, screen } = await read([scout, { ...said('one', 2, 'Found it'), subagent: 'sub' }]);
  await press('enter', 'k', 'enter');
  expect(screen()).toContain('one › scout');
  expect(screen()).toContain('Found it');
  await press('escape');
  expect(screen()).toMatch(/▌.*scout/);
});

test.each([null, { seq: 50_000, line: 0 }])('only the items in sight are laid out, at %o', (anchor) => {
  const laidOut = new Set<number>();
  const sheet: Scrollable = {
    items: Array.from({ length: 100_000 }, (_, seq) => ({ seq })),
    height: 10,
    isSpaced: () => false,
    linesOf(index) {
      laidOut.add(index);
      return [[]];
    },
  };
  expect(windowAt(sheet, anchor).rows).toHaveLength(10);
  expect(laidOut.size).toBeLessThanOrEqual(11);
});
