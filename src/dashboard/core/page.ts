/** What the shell asks of a page. It knows none by name. */

import type { Editor } from '../../terminal/editor/editor.ts';
import type { Line } from '../../terminal/styled.ts';
import type { Position } from '../../terminal/terminal.ts';
import type { Action, ActionGroup, ActionResult, Handler } from './action.ts';
import type { Change } from './change.ts';
import type { Errand } from './errand.ts';
import { type Machine, perScene, type Scene } from './scene.ts';
import type { ActionId, Focus, FocusOn, HavingVerbs, PageName, View } from './view.ts';

declare module './scene.ts' {
  interface Scene {
    pages: PageTable;
  }
}

export type PageTable = { [Name in PageName]: Page<Name> };

type Ask<T extends PageName, Answer> = (scene: Scene, focus: FocusOn<T>) => Answer;

/** Whatever can have the focus. With a `body` it takes the place of the panes, and else it stands under them. */
export interface Page<T extends PageName> {
  /** The last whose `when` holds is in force. */
  keymaps: readonly Keymap<T>[];
  /** The actions that lead to it from the list, the transcript and the outbox. */
  openers?: readonly Action[];
  /** Each is due for as long as the page has the focus, and gives one. */
  errands?: Record<string, Ask<T, Errand | null>>;
  /** Keeps its state true to the supervisor's. */
  sync?: Ask<T, Change>;
  /** Where its keys act, if not on the machine of its session, or else of the selected one. */
  machine?: Ask<T, Machine>;

  body?: Ask<T, Body>;
  /** The page that stays in sight while this one has the focus. */
  over?: Ask<T, Focus>;
  /** Which of the panes to show where only one fits, if not that of `View.pane`. */
  beside?: Ask<T, 'list' | 'transcript' | undefined>;
  /** What stands in the dock, where no text is typed. */
  dock?: Ask<T, Heading & { lines: Line[] }>;

  /** The editor that gets what is typed. */
  field?: Ask<T, Field | null>;
  /** Puts the field into the dock, under this title. Without it, the body draws the field. */
  fieldTitle?: Ask<T, Line>;
  /** Above and under a field in the dock. */
  menu?: Ask<T, FieldMenu | null>;
  attached?: Ask<T, Line[]>;
  /** What Enter and Esc do, for a page with the keys of `PROMPT`. */
  prompt?: Ask<T, Prompt>;

  /** Names what is on screen to be decided on, or is null while that cannot be read. The guard waits for it. */
  shown?: Ask<T, string | null>;
  /** Names what a guarded key would act on, where `shown` does not. */
  aim?: Ask<T, string>;
  /** In place of ignoring a key that does nothing here. */
  onOtherKey?: Ask<T, Change>;
  /** Whose `up` and `down` the wheel turns over the body, and whether by one entry and not by several lines. */
  wheel?: { moves: HavingVerbs<'up' | 'down'>; byEntry?: true };
  /** Named when a click is ignored because the page is open. */
  wayOut?: ActionId;
  /** While nothing is typed or asked in it, a click on the panes may take the focus. */
  yieldsToClick?: Ask<T, boolean>;
  /** The footer drops other hints before the last. */
  keepsLastHint?: true;
  /** A long notice takes no rows from its body. */
  keepsRows?: true;
  /** A popup stays open for it, although the inbox is empty. */
  keepsPopup?: true;
  /** Whether it has a call on its way that leaving should wait for, with or without the focus. */
  isSending?(view: View): boolean;
}

export type Essentials = readonly (readonly [ActionId, string])[];

export interface Keymap<T extends PageName> {
  when?: Ask<T, boolean>;
  /** The first that has a key gets it. `ANYWHERE` follows them. */
  groups: readonly ActionGroup[];
  takesText?: true;
  /** The groups that the help starts with, if not just the first. */
  helpFirst?: readonly ActionGroup[];
  /** Of a keymap with many keys: the few that have the help's first screen to themselves, each in a few words. */
  essentials?: Essentials;
}

/** Stands on a rule. */
export interface Heading {
  title: Line;
  note: Line;
}

export interface Scrolled {
  /** Rows out of sight. */
  top: number;
  below: number;
  /** How many rows are in sight at a time. */
  height: number;
}

/** Cut to `WindowLayout.body`. The cursor is null on a field that takes no text. */
export type Body = Partial<Scrolled> & { cursor?: Position | null } & (
    | { lines: readonly (Line | Heading)[] }
    | { columns: Line[][]; width: number }
  );

/** An editor, and the way to put it back. */
export interface Field {
  editor: Editor;
  set(editor: Editor): Change;
  multiline?: boolean;
  /** A text that starts with `!` is run, so no paste may start it so. */
  runsCommands?: boolean;
  secret?: boolean;
  /** Stands in the dock while nothing is typed. */
  placeholder?: string;
  /** The cells that a label takes from the width of the text. */
  indent?: number;
  /** Set only for a new message. */
  takesImages?: boolean;
  /** No rule above the text names the key of the person's editor, so the footer does. */
  hintsEditor?: true;
}

interface FieldMenu {
  title: string;
  entries: readonly { label: string; detail?: string }[];
  index: number;
}

export interface Prompt {
  /** What the footer calls Enter. */
  verb: string;
  accept: Handler;
  cancel?: Handler;
  /** Up and down. */
  move?(scene: Scene, step: -1 | 1): ActionResult;
}

export function pageOf<T extends PageName>({ pages }: Scene, { type }: { type: T }): Page<T> {
  return pages[type];
}

export function focusedPage(scene: Scene): Page<PageName> {
  return pageOf(scene, scene.view.focus);
}

/** The page that is in sight, which is not the focused one while that stands over it. */
export function focusInSight(scene: Scene): Focus {
  return focusedPage(scene).over?.(scene, scene.view.focus) ?? scene.view.focus;
}

export const bodyOf = perScene((scene): Body | undefined => {
  const focus = focusInSight(scene);
  return pageOf(scene, focus).body?.(scene, focus);
});

export const fieldOf = perScene((scene) => focusedPage(scene).field?.(scene, scene.view.focus) ?? null);
