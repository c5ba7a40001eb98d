import { showsBothTables, usagePage } from '../pages/usage-page.ts';
import { PANE } from '../view.ts';
import { type Action, withFocus } from './action.ts';
import { paging } from './paging.ts';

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
  ...paging({
    name: 'usage',
    page: usagePage,
    hint: 'older',
    scrollTo: ({ view: { focus } }, scroll) =>
      focus.type === 'usage' ? { focus: { ...focus, scroll } } : {},
  }),
  {
    id: 'usage.close',
    keys: ['escape', 'u', 'q'],
    title: 'Close',
    hint: 'close',
    run: () => ({ focus: PANE }),
  },
];
