import type { Purpose } from '../scene.ts';
import type { ActionTable, Scope } from './action.ts';
import { APPROVAL } from './approval.ts';
import { COMPLETION } from './completion.ts';
import { COMPOSER } from './composer.ts';
import { CONFIRM } from './confirm.ts';
import { DIFF, DIFF_TEXT } from './diff.ts';
import { DIFF_CONTROLS } from './diff-controls.ts';
import { FORM } from './form.ts';
import { ANYWHERE, PANES, POPUP, WELCOME } from './general.ts';
import { GOAL, GOAL_CONTROLS } from './goal.ts';
import { GOAL_FORM, GOAL_REVIEW } from './goal-form.ts';
import { GRANT_FORM, GRANT_REVIEW } from './grant-form.ts';
import { GRANT_CONTROLS, GRANTS } from './grants.ts';
import { HANDOFF } from './handoff.ts';
import { HELP } from './help.ts';
import { IMPORT } from './import.ts';
import { LANDING, LANDING_TEXT } from './landing.ts';
import { LEDGER } from './ledger.ts';
import { LIST } from './list.ts';
import { OUTBOX } from './outbox.ts';
import { PALETTE } from './palette.ts';
import { PROMPT } from './prompt.ts';
import { SEARCH } from './search.ts';
import { SESSION } from './session.ts';
import { TEXT } from './text.ts';
import { TRANSCRIPT } from './transcript.ts';
import { USAGE } from './usage.ts';

/** The one table behind the keys, the footer, the help, the palette and docs/keys.md. */
export const ACTIONS: ActionTable = [
  { scope: 'session', title: 'Session', actions: SESSION },
  { scope: 'panes', title: 'List, transcript and outbox', actions: PANES },
  { scope: 'approval', title: 'Approval bar', actions: APPROVAL },
  { scope: 'list', title: 'List', actions: LIST },
  { scope: 'transcript', title: 'Transcript', actions: TRANSCRIPT },
  { scope: 'search', title: 'Search', actions: SEARCH },
  { scope: 'outbox', title: 'Outbox', actions: OUTBOX },
  { scope: 'composer', title: 'Composer', actions: COMPOSER },
  { scope: 'completion', title: 'Completion menu', actions: COMPLETION },
  { scope: 'text', title: 'Text of several lines', actions: TEXT },
  { scope: 'prompt', title: 'Answer, reason, name, filter or edited message', actions: PROMPT },
  { scope: 'form', title: 'New session', actions: FORM },
  { scope: 'diff', title: 'Diff', actions: DIFF },
  { scope: 'diff-controls', title: 'Diff, unless only watching', actions: DIFF_CONTROLS },
  { scope: 'diff-text', title: 'Comment or search in a diff', actions: DIFF_TEXT },
  { scope: 'landing', title: 'Commit or merge', actions: LANDING },
  { scope: 'landing-text', title: 'Commit message or target', actions: LANDING_TEXT },
  { scope: 'import', title: 'Import', actions: IMPORT },
  { scope: 'handoff', title: 'Handoff', actions: HANDOFF },
  { scope: 'goal-form', title: 'New goal', actions: GOAL_FORM },
  { scope: 'goal-review', title: 'Review of a new goal', actions: GOAL_REVIEW },
  { scope: 'goal', title: 'Goal', actions: GOAL },
  { scope: 'goal-controls', title: 'Goal, unless only watching', actions: GOAL_CONTROLS },
  { scope: 'grant-form', title: 'New grant', actions: GRANT_FORM },
  { scope: 'grant-review', title: 'Review of a new grant', actions: GRANT_REVIEW },
  { scope: 'grants', title: 'Grants', actions: GRANTS },
  { scope: 'grant-controls', title: 'Grants, unless only watching', actions: GRANT_CONTROLS },
  { scope: 'ledger', title: 'Ledger', actions: LEDGER },
  { scope: 'confirm', title: 'Confirmation', actions: CONFIRM },
  { scope: 'palette', title: 'Palette', actions: PALETTE },
  { scope: 'usage', title: 'Usage', actions: USAGE },
  { scope: 'help', title: 'Help', actions: HELP },
  { scope: 'welcome', title: 'Before the first session', actions: WELCOME },
  { scope: 'popup', title: 'Inbox popup', actions: POPUP },
  { scope: 'anywhere', title: 'Anywhere', actions: ANYWHERE },
];

const WATCHING_SCOPES: Scope[] = [
  'list',
  'transcript',
  'search',
  'prompt',
  'palette',
  'usage',
  'diff',
  'diff-text',
  'goal',
  'grants',
  'ledger',
  'help',
  'anywhere',
];
const WATCHING_ACTIONS = [
  'list.filter',
  'palette.open',
  'usage.open',
  'diff.open',
  'goal.open',
  'goal.archive',
  'grants.open',
  'ledger.open',
  'help.open',
  'dashboard.leave',
];
const BEYOND_ONE_SESSION = ['list.filter', 'grants.open', 'ledger.whose'];
const ANSWERING_SCOPES: Scope[] = [
  'approval',
  'grant-form',
  'grant-review',
  'text',
  'prompt',
  'help',
  'popup',
  'anywhere',
];
/** A popup has no panes to go to, and no shell behind it. */
const BEYOND_A_POPUP = ['approval.visit', 'approval.leave', 'prompt.down', 'prompt.up', 'terminal.suspend'];

/** A watching pane gets only what is listed for it, so a new action cannot reach one by oversight. */
export function actionsFor(purpose: Purpose, table: ActionTable): ActionTable {
  return table
    .map((group) => ({
      ...group,
      actions: group.actions.filter(({ id }) => serves(purpose, group.scope, id)),
    }))
    .filter(({ actions }) => actions.length > 0);
}

function serves(purpose: Purpose, scope: Scope, id: string): boolean {
  switch (purpose.type) {
    case 'manage':
      return scope !== 'popup';
    case 'answer':
      return ANSWERING_SCOPES.includes(scope) && !BEYOND_A_POPUP.includes(id);
    case 'watch': {
      const isAboutOthers = ['list', 'prompt', 'grants'].includes(scope) || BEYOND_ONE_SESSION.includes(id);
      if (isAboutOthers && purpose.session !== null) return false;
      return WATCHING_SCOPES.includes(scope) || WATCHING_ACTIONS.includes(id);
    }
  }
}
