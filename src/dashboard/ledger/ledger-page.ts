import { LedgerEntry } from '../../model/decision.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  WATCHING,
  WATCHING_ALL,
  withFocus,
} from '../core/action.ts';
import { after, soon } from '../core/errand.ts';
import { bodyOf, type Page } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { PANE } from '../core/view.ts';
import { scrolledBy } from '../widgets/body.ts';
import { bodyHeight, motions, type Paging } from '../widgets/motions.ts';
import { canReadLedger, ledgerFocus, readNewest, readOlder, wantsNewer, wantsOlder } from './ledger.ts';
import { ledgerBody } from './ledger-body.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    ledger: Paging | 'open' | 'expand' | 'whose' | 'by' | 'close';
  }
}

const REFRESH_MS = 1000;

export const OPEN_LEDGER: Action = {
  id: 'ledger.open',
  keys: ['L'],
  title: 'Ledger: what was decided, and by whom',
  serves: WATCHING,
  caution: 'last',
  palette: true,
  // A summary of the time away is about all sessions, and leads here.
  run: ({ view }) => ({
    focus: ledgerFocus({ session: view.absence.summary ? null : view.selected, by: null }),
  }),
};

function move(scene: Scene, distance: number): ActionResult {
  const { focus } = scene.view;
  if (focus.type !== 'ledger') return {};
  if (focus.scroll === null)
    return { focus: { ...focus, index: clamp(focus.index + distance, 0, focus.entries.length - 1) } };
  return { focus: { ...focus, scroll: scrolledBy(scene, distance) } };
}

function isListing({ view: { focus } }: Scene): boolean {
  return focus.type === 'ledger' && focus.scroll === null;
}

export const LEDGER: ActionGroup = {
  title: 'Ledger',
  serves: WATCHING,
  actions: [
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
      serves: WATCHING_ALL,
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
      hint: (scene) => (!isListing(scene) && bodyOf(scene)?.below ? 'read on' : null),
      run: (scene) => move(scene, bodyHeight(scene)),
    },
    ...motions('ledger', { unit: 'line', move }),
    {
      id: 'ledger.close',
      keys: ['escape', 'q'],
      title: 'Go back',
      hint: 'back',
      run: withFocus('ledger', (_, focus) => ({
        focus: focus.scroll === null ? PANE : { ...focus, scroll: null },
      })),
    },
  ],
};

export const ledgerPage: Page<'ledger'> = {
  keymaps: [{ groups: [LEDGER] }],
  openers: [OPEN_LEDGER],
  errands: {
    readOlder: (scene, focus) =>
      wantsOlder(focus) && canReadLedger(scene, focus.query)
        ? soon(focus.entries, readOlder(scene, focus))
        : null,
    readNewest: (scene, focus) =>
      wantsNewer(scene, focus) && canReadLedger(scene, focus.query)
        ? after(REFRESH_MS, focus.asOf, readNewest(scene, focus))
        : null,
  },
  body: ledgerBody,
  wheel: { moves: 'ledger' },
};
