import { Box } from 'ink';
import { createElement } from 'react';
import { expect, test } from 'vitest';
import { MessagePane } from '../../components/MessagePane.tsx';
import { recordOf, type Scene } from '../../src/dashboard/core/scene.ts';
import type { Pane } from '../../src/dashboard/pane/pane.ts';
import { scrollBy } from '../../src/dashboard/pane/reading.ts';
import { FOLLOWING } from '../../src/dashboard/transcript/reading.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { record, said } from './rig/samples.ts';

const WIDTH = 50;

test('two panes stand side by side, each with its own session, size and place in its transcript', async () => {
  const readings = { one: FOLLOWING, two: FOLLOWING };
  let panes: Pane[] = [];
  function render(scene: Scene) {
    panes = (['one', 'two'] as const).map((session, index) => ({
      scene,
      record: recordOf(scene, session),
      size: { columns: WIDTH, rows: index === 0 ? 30 : 12 },
      reading: readings[session],
      focused: null,
      message: null,
    }));
    return createElement(Box, null, ...panes.map((pane) => createElement(MessagePane, { pane })));
  }
  const lines = (session: string) =>
    Array.from({ length: 40 }, (_, index) => said(session, index + 1, `${session} says ${index + 1}.`));
  const { source, wait, screen } = await openDashboard([record('one'), record('two')], {
    items: [...lines('one'), ...lines('two')],
    render,
  });
  const shown = (column: number) =>
    screen()
      .split('\n')
      .flatMap((row) => /\w+ says \d+/.exec(row.slice(column * WIDTH, (column + 1) * WIDTH)) ?? []);

  source.follow(['one', 'two'].map((session) => ({ session, subagent: null })));
  await wait();
  expect([shown(0).at(-1), shown(1).at(-1)]).toEqual(['one says 40', 'two says 40']);
  expect(shown(0).length).toBeGreaterThan(2 * shown(1).length);

  readings.one = (panes[0] && scrollBy(panes[0], -20).reading) ?? FOLLOWING;
  for (const session of ['one', 'two'])
    source.stream(
      { type: 'item', item: said(session, 41, `${session} says 41.`) },
      { session, subagent: null },
    );
  await wait();
  expect([shown(0).at(-1), shown(1).at(-1)]).toEqual(['one says 30', 'two says 41']);
  expect(screen().match(/↓ more below/g)).toHaveLength(1);
});
