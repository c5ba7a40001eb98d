/** Gathers the keys of the pages into the one table behind the footer, the help, the palette and docs/keys.md. */

import { DISMISS_SUMMARY } from '../attention/absence.ts';
import { SESSION } from '../controls/session.ts';
import { type ActionGroup, type ActionTable, MANAGING, WATCHING } from '../core/action.ts';
import { ANYWHERE } from '../core/anywhere.ts';
import type { Keymap, Page } from '../core/page.ts';
import { hasNoSessions, type Purpose } from '../core/scene.ts';
import type { PageName } from '../core/view.ts';
import { ESSENTIALS } from '../help/first-screen.ts';
import { SERVER_KEYS } from '../import/background-servers.ts';
import { TAKE_BACK } from '../inbox/always.ts';
import { POPUP } from '../inbox/approval-page.ts';
import { listActions } from '../list/list-actions.ts';
import { RECONNECT } from '../machines/reconnect.ts';
import { RESTART } from '../machines/restart.ts';
import { goOn } from '../next/go-on.ts';
import { stopInSight, stopsOf } from '../next/round.ts';
import { AT_STOP } from '../next/stop-actions.ts';
import { CONVERSATION_KEYS } from '../pane/conversation-keys.ts';
import { OUTBOX } from '../pane/outbox-actions.ts';
import { TRANSCRIPT } from '../pane/transcript-actions.ts';
import { TOGGLE_WALL, WALL } from '../wall/keys.ts';
import { wallInFront } from '../wall/wall.ts';
import { PROMPT } from '../writing/prompt.ts';
import { TEXT } from '../writing/text.ts';
import { PAGES } from './pages.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    inbox: 'focus';
    demo: 'start';
    agents: 'find';
  }
}

const pages = Object.values(PAGES);
/** The footer drops hints from the end. The openers of any other page follow these. */
const { form, goal, filter, palette, usage, grants, ledger, help } = PAGES;
const leading = [form, goal, filter, palette, usage, grants, ledger];

const PANES: ActionGroup = {
  title: 'List, transcript and outbox',
  actions: [
    {
      id: 'inbox.focus',
      keys: ['tab'],
      title: 'Go to what needs you next: requests, questions, failures, results, work to land',
      hint: (scene) => (stopsOf(scene).length > 0 && !stopInSight(scene) ? 'next' : null),
      isAvailable: () => true,
      palette: true,
      run: goOn,
    },
    ...CONVERSATION_KEYS,
    RECONNECT,
    ...RESTART,
    ...SERVER_KEYS,
    ...[...new Set([...leading, ...pages.filter((page) => page !== help), help])].flatMap(
      ({ openers = [] }) => openers,
    ),
    TOGGLE_WALL,
    {
      id: 'dashboard.leave',
      keys: ['q'],
      title: 'Leave; the agents go on',
      serves: WATCHING,
      hint: 'leave',
      // The rest of a word that starts with q would go to the shell.
      caution: 'last',
      palette: true,
      run: () => ({ leaving: 'left' }),
    },
  ],
};

const WELCOME: ActionGroup = {
  title: 'Before the first session',
  actions: [
    {
      id: 'demo.start',
      keys: ['d'],
      title: 'Try the demo, with a scripted model',
      hint: 'demo',
      caution: 'last',
      palette: true,
      applies: ({ banner }) => banner === null,
      run: () => ({ leaving: 'demo' }),
    },
    {
      id: 'agents.find',
      keys: ['R'],
      title: 'Look for agents again',
      run: () => ({ agents: new Map() }),
    },
  ],
};

const LIST = listActions(DISMISS_SUMMARY);

export const panePage: Page<'pane'> = {
  keymaps: [
    { groups: [LIST, SESSION, PANES, TAKE_BACK], helpFirst: [], essentials: ESSENTIALS },
    {
      when: (scene) => wallInFront(scene) !== null,
      // As in the list, Esc takes the summary away first.
      groups: [{ ...LIST, actions: [DISMISS_SUMMARY] }, WALL, SESSION, PANES, TAKE_BACK],
      helpFirst: [WALL],
    },
    {
      when: ({ view }) => view.pane === 'transcript',
      groups: [TRANSCRIPT, SESSION, PANES, TAKE_BACK],
      essentials: ESSENTIALS,
    },
    {
      when: (scene) => stopInSight(scene) !== null,
      groups: [AT_STOP, TRANSCRIPT, SESSION, PANES, TAKE_BACK],
      essentials: ESSENTIALS,
    },
    { when: ({ view }) => view.pane === 'outbox', groups: [OUTBOX, SESSION, PANES, TAKE_BACK] },
    { when: hasNoSessions, groups: [WELCOME, SESSION, PANES] },
    { when: ({ purpose }) => purpose.type === 'answer', groups: [POPUP, TAKE_BACK] },
  ],
};

type AnyKeymap = Omit<Keymap<PageName>, 'when'>;

export const KEYMAPS = [panePage, ...pages].flatMap(({ keymaps }): readonly AnyKeymap[] => keymaps);

/** The general ones first, and without those that pages share. */
function ownGroups({ keymaps }: { keymaps: readonly AnyKeymap[] }): ActionGroup[] {
  return keymaps
    .flatMap(({ groups }) => groups.toReversed())
    .filter((group) => ![TEXT, PROMPT, POPUP, TAKE_BACK].includes(group));
}

/** The groups that are used most lead. Those of any other page follow, as the table has them. */
export const ACTIONS: ActionTable = [
  ...new Set([
    ...[
      SESSION,
      PANES,
      AT_STOP,
      ...ownGroups(PAGES.approval),
      LIST,
      TRANSCRIPT,
      ...ownGroups(PAGES.search),
      OUTBOX,
      WALL,
    ],
    ...[...ownGroups(PAGES.composer), ...ownGroups(PAGES.history), TEXT, PROMPT],
    ...pages.flatMap(ownGroups),
    ...[TAKE_BACK, WELCOME, POPUP, ANYWHERE],
  ]),
];

export function actionsFor(purpose: Purpose, table: ActionTable): ActionTable {
  const audience =
    purpose.type !== 'watch' ? purpose.type : purpose.session === null ? 'watch-all' : 'watch-one';
  return table
    .map((group) => ({
      ...group,
      actions: group.actions.filter(({ serves = group.serves ?? MANAGING }) => serves.includes(audience)),
    }))
    .filter(({ actions }) => actions.length > 0);
}
