import { editorText, replaceText } from '../../terminal/editor/editor.ts';
import { notify, perform } from '../change.ts';
import { isBlocked } from '../goals/standing.ts';
import { barRequest, focusOn } from '../inbox/inbox.ts';
import { select } from '../list/rows.ts';
import { withoutUnusableAgents } from '../machines/known-agents.ts';
import { liveRecords } from '../machines/machines.ts';
import { openPalette } from '../palette/palette.ts';
import { fieldOf } from '../writing/field.ts';
import type { Action, Run } from './action.ts';
import { GOAL_KEYS, goalFocus } from './goal.ts';
import { GRANT_KEYS } from './grants.ts';
import { openHelp } from './help.ts';
import { OPEN_IMPORT } from './import.ts';
import { OPEN_LEDGER } from './ledger.ts';
import { RECONNECT } from './reconnect.ts';

export const focusInbox: Run = (scene) => {
  const request = barRequest(scene);
  return request ? { focus: focusOn(request, scene.view.focus) } : 'No request is waiting.';
};

/** A blocked goal has no request, so with an empty inbox the same key leads to it. */
const goToWhatWaits: Run = (scene, key) => {
  const blocked = liveRecords(scene)
    .filter(isBlocked)
    .map(({ session }) => session.id);
  const session = blocked.find((id) => id === scene.view.selected) ?? blocked[0];
  if (barRequest(scene) || !session) return focusInbox(scene, key);
  return { ...select(scene, session), focus: goalFocus(session) };
};

export const PANES: Action[] = [
  {
    id: 'inbox.focus',
    keys: ['tab'],
    title: 'Answer requests, or else see a blocked goal',
    palette: true,
    run: goToWhatWaits,
  },
  RECONNECT,
  {
    id: 'session.add',
    keys: ['a'],
    title: 'Add a session',
    hint: 'add',
    palette: true,
    run: ({ view }) => ({
      ...withoutUnusableAgents(view),
      focus: { type: 'form' },
      form: { ...view.form, field: 'message', error: null },
    }),
  },
  ...GOAL_KEYS,
  {
    id: 'list.filter',
    keys: ['/'],
    title: 'Filter the sessions',
    hint: ({ view }) => (view.pane === 'list' ? 'filter' : null),
    palette: true,
    run: ({ view }) =>
      view.order.length > 0
        ? { pane: 'list', focus: { type: 'filter' } }
        : 'There are no sessions to filter.',
  },
  {
    id: 'palette.open',
    keys: [':'],
    title: 'Find a command, a session or any text',
    hint: 'commands',
    run: () => openPalette(),
  },
  {
    id: 'usage.open',
    keys: ['u'],
    title: 'Usage: tokens and cost, by turn and by day',
    caution: 'last',
    palette: true,
    run: ({ view }) => ({
      focus: { type: 'usage', by: view.selected ? 'turn' : 'day', scroll: 0, usage: null },
    }),
  },
  ...GRANT_KEYS,
  OPEN_LEDGER,
  OPEN_IMPORT,
  { id: 'help.open', keys: ['?'], title: 'Show the keys', hint: 'help', palette: true, run: openHelp },
  {
    id: 'dashboard.leave',
    keys: ['q'],
    title: 'Leave; the agents go on',
    hint: 'leave',
    // The rest of a word that starts with q would go to the shell.
    caution: 'last',
    palette: true,
    run: () => ({ leaving: 'left' }),
  },
];

export const WELCOME: Action[] = [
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
];

export const POPUP: Action[] = [
  {
    id: 'popup.close',
    keys: ['escape', 'q'],
    title: 'Close; the requests wait',
    hint: 'close',
    caution: 'last',
    run: () => ({ leaving: 'left' }),
  },
];

export const ANYWHERE: Action[] = [
  {
    id: 'terminal.redraw',
    keys: ['ctrl+l'],
    title: 'Redraw the screen',
    palette: true,
    run: () => ({ effect: perform(({ terminal }) => terminal.redraw()) }),
  },
  {
    id: 'terminal.suspend',
    keys: ['ctrl+z'],
    title: 'Suspend to the shell',
    palette: true,
    run: () => ({ effect: perform(({ announcer }) => announcer.suspend()) }),
  },
  {
    id: 'dashboard.cancel',
    keys: ['ctrl+c'],
    fixed: true,
    title: 'Clear the text, or else leave',
    run(scene) {
      const field = fieldOf(scene);
      if (!field || editorText(field.editor) === '') return { leaving: 'left' };
      return {
        ...field.set(replaceText(field.editor, '')),
        ...notify('done', 'Cleared. Ctrl+_ brings it back.'),
      };
    },
  },
];
