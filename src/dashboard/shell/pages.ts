import { createEditor } from '../../terminal/editor/editor.ts';
import { createHistory } from '../../terminal/editor/history.ts';
import { backlogPage } from '../backlog/backlog-page.ts';
import { backlogFilePage } from '../backlog/load-page.ts';
import { BLANK_TASK_FORM } from '../backlog/task-form.ts';
import { taskFormPage } from '../backlog/task-form-page.ts';
import { composerPage } from '../composer/composer-page.ts';
import { historyPage } from '../composer/history-page.ts';
import { confirmPage } from '../confirm/confirm-page.ts';
import { directoryPage } from '../controls/directory.ts';
import { exportPage } from '../controls/moves.ts';
import { renamePage } from '../controls/session.ts';
import { RESTING_GUARD } from '../core/guard.ts';
import type { PageTable } from '../core/page.ts';
import type { Purpose } from '../core/scene.ts';
import { PANE, type View } from '../core/view.ts';
import { goalFormPage } from '../goals/goal-form-page.ts';
import { goalPage } from '../goals/goal-page.ts';
import { GRANT_REQUEST, grantFormPage } from '../grants/grant-form-page.ts';
import { grantsPage } from '../grants/grants-page.ts';
import { handoffPage } from '../handoff/handoff-page.ts';
import { helpPage } from '../help/help-page.ts';
import { importPage } from '../import/import-page.ts';
import { approvalPage } from '../inbox/approval-page.ts';
import { landingPage } from '../landing/landing-page.ts';
import { LAND_FROM_DIFF } from '../landing/open.ts';
import { ledgerPage } from '../ledger/ledger-page.ts';
import { filterPage } from '../list/list-actions.ts';
import { createForm } from '../new-session/form.ts';
import { formPage } from '../new-session/form-page.ts';
import { goOn, goOnFrom } from '../next/go-on.ts';
import { NO_ROUND } from '../next/round.ts';
import { palettePage } from '../palette/palette-page.ts';
import { messagePage } from '../pane/outbox-actions.ts';
import { searchPage } from '../pane/search-page.ts';
import { reportPage } from '../report/report-page.ts';
import { rewindPage } from '../rewind/rewind-page.ts';
import { mcpPage } from '../status/mcp-page.ts';
import { statusPage } from '../status/status-page.ts';
import { FOLLOWING } from '../transcript/reading.ts';
import { usagePage } from '../usage/usage-page.ts';
import { firstWall } from '../wall/wall.ts';
import { diffPage } from '../work/diff-page.ts';
import { mergePage } from '../work/merge-page.ts';
import { worktreesPage } from '../worktrees/worktrees-page.ts';

/** Every page, once, in the order of the help. The panes, which lead to them all, are in keys.ts. */
export const PAGES: Omit<PageTable, 'pane'> = {
  approval: approvalPage([GRANT_REQUEST], goOn),
  filter: filterPage,
  search: searchPage,
  message: messagePage,
  composer: composerPage,
  history: historyPage,
  rename: renamePage,
  directory: directoryPage,
  export: exportPage,
  form: formPage,
  diff: diffPage([LAND_FROM_DIFF]),
  landing: landingPage(goOnFrom),
  merge: mergePage,
  rewind: rewindPage,
  import: importPage,
  handoff: handoffPage,
  'goal-form': goalFormPage,
  goal: goalPage,
  backlog: backlogPage,
  'task-form': taskFormPage,
  'backlog-file': backlogFilePage,
  report: reportPage,
  'grant-form': grantFormPage,
  grants: grantsPage,
  ledger: ledgerPage,
  confirm: confirmPage,
  palette: palettePage,
  worktrees: worktreesPage,
  usage: usagePage,
  status: statusPage,
  mcp: mcpPage,
  help: helpPage,
};

export function createView(directory: string, purpose: Purpose): View {
  return {
    pane: 'list',
    focus: PANE,
    notice: null,
    guard: RESTING_GUARD,
    order: [],
    archiveOrder: [],
    archive: null,
    folded: [],
    heading: null,
    tallLines: 0,
    selected: null,
    listTop: 0,
    marked: [],
    justArchived: [],
    filter: createEditor(),
    reading: FOLLOWING,
    turns: new Map(),
    message: null,
    drafts: {},
    savedDrafts: null,
    pollsDrafts: false,
    unseenDrafts: [],
    sending: [],
    history: createHistory(),
    recalledInto: '',
    layoutGuess: 'untried',
    offers: null,
    pausedComposer: null,
    fillsWindow: false,
    wall: firstWall(purpose),
    restart: null,
    replies: {},
    decided: [],
    apart: [],
    beforeBar: null,
    round: NO_ROUND,
    keptUnread: [],
    inSight: null,
    grantOffer: null,
    justGranted: [],
    form: createForm(directory),
    recent: new Map(),
    goalForms: {},
    backlogs: new Map(),
    task: null,
    taskForm: BLANK_TASK_FORM,
    agents: new Map(),
    lastKeyAt: 0,
    minutes: 0,
    languages: 0,
    presence: 'unknown',
    absence: { activeAt: null, reported: [], markedAt: Number.NEGATIVE_INFINITY, summary: null },
    alerts: { known: null, heard: [], since: null, pending: [], announcedAt: Number.NEGATIVE_INFINITY },
    leaving: null,
  };
}
