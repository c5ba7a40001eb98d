import { choicesOf } from '../palette/palette.ts';
import { PANE } from '../view.ts';
import { type Action, type Run, withFocus } from './action.ts';

function move(step: -1 | 1): Run {
  return withFocus('palette', (scene, focus) => {
    const choices = choicesOf(scene);
    const count = typeof choices === 'string' ? 1 : choices.length;
    return { focus: { ...focus, index: (focus.index + step + count) % count } };
  });
}

export const PALETTE: Action[] = [
  {
    id: 'palette.run',
    keys: ['enter'],
    title: 'Run the command, or go there',
    hint: 'choose',
    run: withFocus('palette', (scene, { index }) => {
      const choices = choicesOf(scene);
      const outcome = typeof choices === 'string' ? choices : (choices[index]?.outcome ?? 'Nothing matches.');
      return typeof outcome === 'string' ? outcome : { focus: PANE, ...outcome };
    }),
  },
  { id: 'palette.down', keys: ['down', 'tab', 'ctrl+n'], title: 'Next choice', hint: 'next', run: move(1) },
  { id: 'palette.up', keys: ['up', 'shift+tab', 'ctrl+p'], title: 'Previous choice', run: move(-1) },
  { id: 'palette.close', keys: ['escape'], title: 'Close', hint: 'close', run: () => ({ focus: PANE }) },
];
