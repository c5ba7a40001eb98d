import { describe, expect, test } from 'vitest';
import type { Item } from '../../src/model/item.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { record, WORKING } from './rig/samples.ts';

const two = () => [record('one', WORKING), record('other')];

/** The person wrote the items with these numbers, and the agent all others. */
function conversation(length: number, own: number[]): Item[] {
  return Array.from({ length }, (_, index): Item => {
    const seq = index + 1;
    const common = { session: 'one', seq, at: 0, id: `i${seq}`, subagent: null, status: 'done' } as const;
    return own.includes(seq)
      ? { ...common, kind: 'message', mode: 'follow-up', text: `Question ${seq}.` }
      : { ...common, kind: 'text', text: `Answer ${seq}.` };
  });
}

describe('a conversation fills the window', () => {
  test('with Z, until Z or the way back to the list', async () => {
    const { press, screen } = await openDashboard(two());
    for (const back of ['Z', 'escape']) {
      await press('Z');
      expect(screen()).not.toContain('other');
      await press(back);
      expect(screen()).toContain('other');
    }
  });

  test('from the composer, which keeps its text', async () => {
    const { type, press, screen } = await openDashboard(two());
    await type('shalf');
    await press('alt+z');
    await type(' a thought');
    expect(screen()).not.toContain('other');
    expect(screen()).toContain('› half a thought');
  });

  test('but not for a word that is typed at the list', async () => {
    const { type, wait, screen } = await openDashboard(two(), { items: conversation(60, [1]) });
    await type('Zero {} here');
    await wait();
    expect(screen()).toContain('other');
    expect(screen()).toContain('Answer 60.');
  });
});

test("{ and } go between the person's messages, also those that have yet to load", async () => {
  const last = 3 * LIMITS.pageItems;
  const { press, screen } = await openDashboard(two(), { items: conversation(last, [5, last - 50]) });
  await press('{');
  expect(screen()).toContain(`▌› Question ${last - 50}.`);
  await press('{');
  expect(screen()).toContain('▌› Question 5.');
  await press('{');
  expect(screen()).toContain('There is no earlier message of yours.');
  await press('}');
  expect(screen()).toContain(`▌› Question ${last - 50}.`);
  await press('}');
  expect(screen()).toContain(`Answer ${last}.`);
});

test.each([[[]], [['s']], [['enter']]])(
  'Esc after %j on a running session hints at x, and stops nothing',
  async (keys) => {
    const { source, press, screen } = await openDashboard(two());
    await press(...keys, 'escape');
    expect(screen()).toContain('It goes on working. x interrupts it.');
    await press('j', ...keys, 'escape');
    expect(screen()).not.toContain('x interrupts it');
    expect(source.deeds()).toEqual([]);
  },
);

describe('Ctrl+R', () => {
  async function searching(query: string) {
    const dashboard = await openDashboard(two(), {
      prepare({ handlers }) {
        handlers['message/history'] = () => ['run the Tests', 'fix the cart', 'add tests\nfor the cart'];
      },
    });
    await dashboard.type('smine');
    await dashboard.press('ctrl+r');
    await dashboard.type(query);
    return dashboard;
  }

  test('finds the newest match, then older ones, and Enter takes one without sending it', async () => {
    const { source, press, screen } = await searching('tests');
    expect(screen()).toContain('▸ run the Tests');
    expect(screen()).not.toContain('fix the cart');
    await press('ctrl+r', 'enter');
    expect(screen()).toMatch(/› add tests\n +for the cart/);
    expect(source.deeds()).toEqual([]);
    await press('enter');
    expect(source.paramsOf('message/send')).toMatchObject([{ text: 'add tests\nfor the cart' }]);
    expect(screen()).toContain('› mine');
  });

  test('says when nothing matches, and Esc goes back to the draft', async () => {
    const { press, screen } = await searching('zebra');
    expect(screen()).toContain('no match');
    await press('escape');
    expect(screen()).toContain('› mine');
  });
});
