import { LedgerEntry } from '../../model/decision.ts';
import { ledgerFocus } from '../ledger/ledger.ts';
import { ledgerPage } from '../ledger/ledger-page.ts';
import { scrolledBy } from '../pages/page.ts';
import type { Scene } from '../scene.ts';
import { clamp } from '../steps.ts';
import { PANE } from '../view.ts';
import { type Action, type Outcome, withFocus } from './action.ts';
import { motions } from './motions.ts';

export const OPEN_LEDGER: Action = {
  id: 'ledger.open',
  keys: ['L'],
  title: 'Ledger: what was decided, and by whom',
  caution: 'last',
  palette: true,
  // A summary of the time away is about all sessions, and leads here.
  run: ({ view }) => ({
    focus: ledgerFocus({ session: view.absence.summary ? null : view.selected, by: null }),
  }),
};

function move(scene: Scene, distance: number): Outcome {
  const { focus } = scene.view;
  if (focus.type !== 'ledger') return {};
  if (focus.scroll === null)
    return { focus: { ...focus, index: clamp(focus.index + distance, 0, focus.entries.length - 1) } };
  return { focus: { ...focus, scroll: scrolledBy(ledgerPage(scene, focus), distance) } };
}

function pageLines(scene: Scene): number {
  const { focus } = scene.view;
  return focus.type === 'ledger' ? ledgerPage(scene, focus).height : 1;
}

function isListing({ view: { focus } }: Scene): boolean {
  return focus.type === 'ledger' && focus.scroll === null;
}

export const LEDGER: Action[] = [
  {
    id: 'ledger.expand',
    keys: ['enter'],
    title: 'Show the whole entry, or the list again',
    hint: (scene) => (isListing(scene) ? 'open' : null),
    run: withFocus('ledger', (_, focus) =>
      focus.entries.length > 0
        ? { focus: { ...focus, scroll: focus.scroll === null ? 0 : null } }
        : 'There are no entries.',
    ),
  },
  {
    id: 'ledger.whose',
    keys: ['tab'],
    title: 'Switch between the selected session and all',
    hint: ({ view: { focus } }) => (focus.type === 'ledger' && focus.query.session ? 'all' : 'session'),
    applies: isListing,
    run: withFocus('ledger', ({ view: { selected } }, { query }) =>
      selected === null
        ? 'No session is selected.'
        : { focus: ledgerFocus({ ...query, session: query.session === null ? selected : null }) },
    ),
  },
  {
    id: 'ledger.by',
    keys: ['b'],
    title: 'Filter by who decided: you, a grant, the mode or the agent',
    hint: 'by whom',
    applies: isListing,
    run: withFocus('ledger', (_, { query }) => {
      const deciders = [null, ...LedgerEntry.shape.by.options];
      return { focus: ledgerFocus({ ...query, by: deciders[deciders.indexOf(query.by) + 1] ?? null }) };
    }),
  },
  {
    id: 'ledger.read-on',
    keys: ['space'],
    title: 'Read on',
    hint: (scene) => {
      const { focus } = scene.view;
      return focus.type === 'ledger' && !isListing(scene) && ledgerPage(scene, focus).below > 0
        ? 'read on'
        : null;
    },
    run: (scene) => move(scene, pageLines(scene)),
  },
  ...motions('ledger', { unit: 'line', page: pageLines, move }),
  {
    id: 'ledger.close',
    keys: ['escape', 'q'],
    title: 'Go back',
    hint: 'back',
    run: withFocus('ledger', (_, focus) => ({
      focus: focus.scroll === null ? PANE : { ...focus, scroll: null },
    })),
  },
];
