import { helpPage } from '../pages/help-page.ts';
import { type Action, type Run, withFocus } from './action.ts';
import { paging } from './paging.ts';

export const openHelp: Run = ({ view }) => ({ focus: { type: 'help', scroll: 0, from: view.focus } });

export const HELP: Action[] = [
  ...paging({
    name: 'help',
    page: helpPage,
    hint: 'more',
    scrollTo: ({ view: { focus } }, scroll) => (focus.type === 'help' ? { focus: { ...focus, scroll } } : {}),
  }),
  {
    id: 'help.close',
    keys: ['escape', '?', 'q'],
    title: 'Close',
    hint: 'close',
    run: withFocus('help', (_, { from }) => ({ focus: from })),
  },
];
