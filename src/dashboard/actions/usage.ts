import { layoutOf } from '../layout.ts';
import { showsBothTables, usagePage } from '../pages/usage-page.ts';
import type { Scene } from '../scene.ts';
import { PANE } from '../view.ts';
import { type Action, clamp, type Outcome, withFocus } from './action.ts';
import { moves } from './motions.ts';

const HEAD_ROWS = 3;

function scroll(scene: Scene, lines: number): Outcome {
  const { focus } = scene.view;
  const { top, below } = usagePage(scene);
  return focus.type === 'usage' ? { focus: { ...focus, scroll: clamp(top + lines, 0, top + below) } } : {};
}

function pageLines(scene: Scene): number {
  return Math.max(1, layoutOf(scene).body - HEAD_ROWS);
}

export const USAGE: Action[] = [
  {
    id: 'usage.switch',
    keys: ['tab'],
    title: 'Switch between turns and days',
    hint: ({ view: { focus } }) => (focus.type === 'usage' && focus.by === 'turn' ? 'by day' : 'by turn'),
    run: withFocus('usage', (scene, focus) =>
      showsBothTables(scene)
        ? 'Both are shown.'
        : { focus: { ...focus, by: focus.by === 'turn' ? 'day' : 'turn', scroll: 0 } },
    ),
  },
  {
    id: 'usage.more',
    keys: ['space'],
    title: 'Read on',
    hint: (scene) => (usagePage(scene).below > 0 ? 'older' : null),
    run: (scene) => scroll(scene, pageLines(scene)),
  },
  ...moves('usage', { unit: 'line', page: pageLines, move: scroll }),
  {
    id: 'usage.close',
    keys: ['escape', 'u', 'q'],
    title: 'Close',
    hint: 'close',
    run: () => ({ focus: PANE }),
  },
];
