import { editorText } from '../../terminal/editor/editor.ts';
import { changed } from '../change.ts';
import { matches } from '../list/rows.ts';
import { perScene } from '../scene.ts';
import { PANE } from '../view.ts';
import { type Action, type Outcome, type Run, withFocus } from './action.ts';
import { mainKey } from './key-label.ts';
import { applies, scopesOf } from './lookup.ts';

export interface Command {
  title: string;
  /** Empty if no key leads to it from where the palette was opened. */
  key: string;
  outcome: Outcome;
}

/** The commands that match what is typed: those that start with it first, and the unavailable ones last. */
export const commandsOf = perScene((scene): Command[] => {
  const { focus } = scene.view;
  const query = focus.type === 'palette' ? editorText(focus.editor).trim().toLowerCase() : '';
  const closed = changed(scene, { focus: PANE });
  const inReach = scopesOf(closed);
  const rank = ({ title, outcome }: Command) =>
    (query !== '' && title.toLowerCase().startsWith(query) ? 0 : 2) + (typeof outcome === 'string' ? 1 : 0);
  return scene.actions
    .flatMap(({ scope, actions }) =>
      actions.flatMap((action) => {
        const { palette, title, run } = action;
        if (!palette || !matches(query, title) || !applies(action, closed)) return [];
        const key = inReach.includes(scope) ? mainKey(action) : '';
        return [{ title, key, outcome: (palette === true ? run : palette)(closed, '') }];
      }),
    )
    .sort((a, b) => rank(a) - rank(b));
});

function move(step: -1 | 1): Run {
  return withFocus('palette', (scene, focus) => {
    const count = Math.max(1, commandsOf(scene).length);
    return { focus: { ...focus, index: (focus.index + step + count) % count } };
  });
}

export const PALETTE: Action[] = [
  {
    id: 'palette.run',
    keys: ['enter'],
    title: 'Run the command',
    hint: 'run',
    run: withFocus('palette', (scene, { index }) => {
      const outcome = commandsOf(scene)[index]?.outcome ?? 'No command matches.';
      return typeof outcome === 'string' ? outcome : { focus: PANE, ...outcome };
    }),
  },
  { id: 'palette.down', keys: ['down', 'tab', 'ctrl+n'], title: 'Next command', hint: 'next', run: move(1) },
  { id: 'palette.up', keys: ['up', 'shift+tab', 'ctrl+p'], title: 'Previous command', run: move(-1) },
  { id: 'palette.close', keys: ['escape'], title: 'Close', hint: 'close', run: () => ({ focus: PANE }) },
];
