/** All that the dashboard knows and the supervisor does not, as one immutable record. */

import type { BackgroundTask } from '../model/background.ts';
import type { LedgerRow } from '../model/decision.ts';
import type { Goal } from '../model/goal.ts';
import type { Grant, GrantDraft } from '../model/grant.ts';
import type { MessageMode } from '../model/message.ts';
import type { Overview } from '../model/overview.ts';
import type { Hit } from '../model/search.ts';
import type { Settings } from '../model/session.ts';
import { createEditor, type Editor } from '../terminal/editor/editor.ts';
import { createHistory, type History } from '../terminal/editor/history.ts';
import type { Absence } from './absence.ts';
import type { Alerts } from './alerts.ts';
import { createForm, type Form } from './form/form.ts';
import type { GoalForm } from './goals/goal-form.ts';
import type { GoalReview } from './goals/goal-review.ts';
import type { GrantForm } from './grants/grant-form.ts';
import type { Reply } from './inbox/reply.ts';
import { type Guard, RESTING_GUARD } from './input/guard.ts';
import type { LedgerQuery } from './ledger/ledger.ts';
import type { Agents } from './machines/known-agents.ts';
import type { Machine } from './machines/machines.ts';
import type { Handoff } from './moves/handoff.ts';
import type { ImportPicker } from './moves/import-picker.ts';
import type { Usage } from './pages/usage-page.ts';
import type { Topic } from './palette/topics.ts';
import type { Anchor } from './transcript/scroll.ts';
import type { DiffView } from './work/diff-view.ts';
import type { LandingView } from './work/landing.ts';
import type { Offers } from './writing/completion.ts';

type Pane = 'list' | 'transcript' | 'outbox';

/** What is done to a session only after a second key. */
export type Deed = 'compact' | 'interrupt' | 'stop' | 'remove';

/** What gets the keys. Whatever opens over the panes goes back to `View.pane`. */
export type Focus =
  | { type: 'pane' }
  | { type: 'filter' }
  | { type: 'search' }
  | { type: 'composer'; session: string; mode: MessageMode }
  | { type: 'message'; session: string; message: string; editor: Editor }
  | { type: 'rename'; session: string; editor: Editor }
  | { type: 'confirm'; session: string; deed: Deed }
  | { type: 'confirm'; session: string; deed: 'loosen'; settings: Settings }
  | { type: 'confirm'; session: string; deed: 'stop-background'; task: BackgroundTask }
  | { type: 'confirm'; session: string; deed: 'open' }
  | { type: 'confirm'; deed: 'unpause'; from: Focus }
  | { type: 'confirm'; deed: 'revoke'; grant: Grant; from: Focus }
  | { type: 'confirm'; deed: 'clear' | 'repin'; session: string; goal: string; from: Focus }
  | { type: 'form' }
  | ({ type: 'diff'; session: string } & DiffView)
  | ({ type: 'landing'; session: string } & LandingView)
  | ({ type: 'import' } & ImportPicker)
  | ({ type: 'handoff'; session: string } & Handoff)
  | { type: 'export'; session: string; editor: Editor }
  /** `review` is null while the form is edited. */
  | { type: 'goal-form'; session: string; review: GoalReview | null }
  | {
      type: 'goal';
      session: string;
      scroll: number;
      /** Whether the evidence is shown whole. */
      unfolded: boolean;
      /** The id of the archived goal that is shown in place of the latest. */
      earlier: string | null;
      /** Null until it has loaded. */
      archive: readonly Goal[] | null;
    }
  | {
      type: 'grant-form';
      form: GrantForm;
      /** Null while the form is edited. What is made is this very draft. */
      review: { draft: GrantDraft; scroll: number } | null;
      from: AtRequest;
    }
  /** In both, `scroll` is null in the list, and a line of the entry that is open. */
  | { type: 'grants'; grant: string | null; scroll: number | null }
  | {
      type: 'ledger';
      query: LedgerQuery;
      entries: readonly LedgerRow[];
      hasOlder: boolean;
      /** How things stood when the newest entries were asked for. */
      asOf: Overview | null;
      index: number;
      scroll: number | null;
    }
  | {
      type: 'palette';
      editor: Editor;
      index: number;
      found: { query: string; hits: Hit[] } | null;
      /** Null while it offers commands, sessions and text. */
      topic: Topic | null;
    }
  | { type: 'usage'; by: 'turn' | 'day'; scroll: number; usage: Usage | null }
  | { type: 'help'; scroll: number; from: Focus }
  | AtRequest;

interface AtRequest {
  type: 'approval';
  /** From `requestKey`, so that a request whose content changed is another request. */
  request: string;
  /** The first line shown once the request is expanded, and null before. */
  scroll: number | null;
  writing: 'reason' | 'answer' | null;
  from: Focus;
}

export type FocusOn<T extends Focus['type']> = Extract<Focus, { type: T }>;

export const PANE: Focus = { type: 'pane' };

export interface Search {
  editor: Editor;
  /** The items that the supervisor found, which reach back past the loaded pages. */
  found: { query: string; seqs: readonly number[]; hasOlder: boolean } | null;
}

/** Where the person is in a transcript of the selected session. Items are named by their `seq`. */
export interface Reading {
  /** Null follows the end. */
  anchor: Anchor | null;
  picked: number | null;
  unfolded: ReadonlySet<number>;
  /** One that was picked in the list has no `parent` to go back to. */
  subagent: { id: string; name: string; parent: Reading | null } | null;
  search: Search | null;
  /** The match to bring into sight once it has loaded. */
  sought: number | 'nearest' | null;
}

export const FOLLOWING: Reading = {
  anchor: null,
  picked: null,
  unfolded: new Set(),
  subagent: null,
  search: null,
  sought: null,
};

export interface Notice {
  /** A failure stays until the next key; the others also fade. */
  tone: 'done' | 'ignored' | 'failed';
  text: string;
}

/** Text that has left its editor, and that the supervisor has not yet acknowledged. */
export interface Sending {
  session: string;
  text: string;
  hasImages?: boolean;
}

export type Exit = 'left' | 'demo';

export interface View {
  pane: Pane;
  focus: Focus;
  notice: Notice | null;
  guard: Guard;

  /** Session ids, as the list shows them. */
  order: readonly string[];
  selected: string | null;
  listTop: number;
  filter: Editor;
  reading: Reading;
  /** The message under the cursor in the outbox. */
  message: string | null;

  /** By session id, under `FORM_DRAFT`, and under the keys of `replyDraft` and `draftAbout`. */
  drafts: Readonly<Record<string, Editor>>;
  /** The drafts as the supervisor has them; null until it has said. */
  savedDrafts: Readonly<Record<string, string>> | null;
  sending: readonly Sending[];
  history: History;
  offers: Offers | null;
  /** Answers in the making, by `requestKey`. */
  replies: Readonly<Record<string, Reply>>;
  /** Requests whose decision is on its way, by `requestKey`. They are out of the inbox unless it fails. */
  decided: readonly string[];
  form: Form;
  /** By session id. */
  goalForms: Readonly<Record<string, GoalForm>>;
  agents: ReadonlyMap<Machine, Agents>;

  lastKeyAt: number;
  /** Counts minutes, so that ages are drawn again. */
  minutes: number;
  /** Whether the terminal has the focus. Some never say. */
  presence: 'here' | 'elsewhere' | 'unknown';
  absence: Absence;
  alerts: Alerts;
  leaving: Exit | null;
}

export function createView(directory: string): View {
  return {
    pane: 'list',
    focus: PANE,
    notice: null,
    guard: RESTING_GUARD,
    order: [],
    selected: null,
    listTop: 0,
    filter: createEditor(),
    reading: FOLLOWING,
    message: null,
    drafts: {},
    savedDrafts: null,
    sending: [],
    history: createHistory(),
    offers: null,
    replies: {},
    decided: [],
    form: createForm(directory),
    goalForms: {},
    agents: new Map(),
    lastKeyAt: 0,
    minutes: 0,
    presence: 'unknown',
    absence: { activeAt: null, reported: [], markedAt: Number.NEGATIVE_INFINITY, summary: null },
    alerts: { known: null, heard: [], since: null, pending: [], announcedAt: Number.NEGATIVE_INFINITY },
    leaving: null,
  };
}

/** What a confirmation stands over, and goes back to. */
export function focusBehind(focus: Focus): Focus {
  if (focus.type !== 'confirm') return focus;
  return 'from' in focus ? focus.from : PANE;
}

export function isFocusOn<T extends Focus['type']>(focus: Focus, type: T): focus is FocusOn<T> {
  return focus.type === type;
}
