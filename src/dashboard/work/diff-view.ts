/** Where the person is in a session's diff, and how it is loaded. */

import type { Session } from '../../model/session.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import type { Field } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { type Focus, type FocusOn, PANE } from '../core/view.ts';
import { isTyping } from '../writing/draft-sharing.ts';
import { followText } from '../writing/merge.ts';
import { commentsOf, withComment } from './comments.ts';
import { type FlatDiff, flatten, rowNear, rowsHolding, type Spot, spotAt, spotKey } from './flat-diff.ts';
import type { CompareWords } from './words.ts';

export interface DiffView {
  /** One turn, or all since the person last looked. Undefined is all the work. */
  span: number | 'unseen' | undefined;
  /** Where closing it leads. */
  from: Focus;
  /** The last one stays while the next is read. */
  flat: FlatDiff | null;
  isLoading: boolean;
  error: string | null;
  compareWords: CompareWords | null;
  part: 'lines' | 'files' | 'comments';
  /** Rows of the flat diff. */
  cursor: number;
  top: number;
  /** Characters left out at the start of the cursor's line, if it is too long to show whole. */
  skipped: number;
  /** The cursor in the list of comments. */
  comment: number;
  search: Editor;
  writing: { what: 'search'; from: number } | { what: 'comment'; spot: Spot; editor: Editor } | null;
  isSubmitting: boolean;
}

export type DiffFocus = FocusOn<'diff'>;

/** Of a match far into a long line, this much of what comes before it is shown. */
const LEAD = 20;

export function diffFocus(session: string, span?: number, from = PANE): Focus {
  return {
    type: 'diff',
    session,
    span,
    from,
    flat: null,
    isLoading: true,
    error: null,
    compareWords: null,
    part: 'lines',
    cursor: 0,
    top: 0,
    skipped: 0,
    comment: 0,
    search: createEditor(),
    writing: null,
    isSubmitting: false,
  };
}

/** For what arrives later, when the person may have gone on to the help, or left. */
export function updateDiff(
  { view: { focus } }: Scene,
  session: string,
  update: (diff: DiffFocus) => DiffFocus,
): Change {
  const updated = (at: Focus): Focus => {
    if (at.type === 'diff') return at.session === session ? update(at) : at;
    return at.type === 'help' || at.type === 'landing' || at.type === 'merge' || at.type === 'confirm'
      ? { ...at, from: updated(at.from) }
      : at;
  };
  return { focus: updated(focus) };
}

export function readDiff({ session, span }: DiffFocus): Effect {
  const ifStillWanted = (scene: Scene, update: (diff: DiffFocus) => DiffFocus) =>
    updateDiff(scene, session, (focus) => (focus.span === span ? update(focus) : focus));
  return call(
    'work/diff',
    { session, span },
    {
      done: (scene, diff) => ifStillWanted(scene, (focus) => withDiff(focus, flatten(diff))),
      failed: (scene, error) => ({
        ...ifStillWanted(scene, (focus) => ({ ...focus, isLoading: false, error })),
        notice: null,
      }),
    },
  );
}

function withDiff(focus: DiffFocus, flat: FlatDiff): DiffFocus {
  const spot = focus.flat && spotAt(focus.flat, focus.cursor);
  const cursor = clamp((spot && rowNear(flat, spot)) ?? focus.cursor, 0, flat.rows.length - 1);
  const top = Math.max(0, cursor - (focus.cursor - focus.top));
  return { ...focus, flat, cursor, top, skipped: 0, isLoading: false, error: null };
}

export function loadWordComparison(session: string): Effect {
  return async () => {
    const { compareWords } = await import('./words.ts');
    return (scene) => updateDiff(scene, session, (focus) => ({ ...focus, compareWords }));
  };
}

export function isOutdated({ flat, span }: DiffFocus, { work }: Session): boolean {
  if (span !== undefined) return false;
  return Boolean(flat && work && (work.added !== flat.added || work.removed !== flat.removed));
}

export function diffQuery({ search }: DiffFocus): string {
  return editorText(search).toLowerCase();
}

export function diffMatches(focus: DiffFocus): number[] {
  return focus.flat ? rowsHolding(focus.flat, diffQuery(focus)) : [];
}

export function atMatch(focus: DiffFocus, row: number): DiffFocus {
  const start = focus.flat?.rows[row]?.text.toLowerCase().indexOf(diffQuery(focus)) ?? 0;
  return { ...focus, cursor: row, top: Math.max(0, row - 3), skipped: Math.max(0, start - LEAD) };
}

/** Keeps the comment that is being written true to the draft, which another dashboard may change. */
export function followComment(scene: Scene, focus: DiffFocus): Change {
  const { writing, session } = focus;
  if (writing?.what !== 'comment') return {};
  const spot = spotKey(writing.spot);
  const text = commentsOf(scene.view, session).find((comment) => spotKey(comment) === spot)?.text ?? '';
  const typed = editorText(writing.editor);
  if (text === (typed.trim() === '' ? '' : typed)) return {};
  const editor = followText(writing.editor, text, isTyping(scene));
  return { focus: { ...focus, writing: { ...writing, editor } } };
}

export function diffField({ view }: Scene, focus: DiffFocus): Field | null {
  const { writing, session } = focus;
  if (!writing) return null;
  if (writing.what === 'comment') {
    const set = (editor: Editor) => ({
      ...withComment(view, session, writing.spot, editorText(editor)),
      focus: { ...focus, writing: { ...writing, editor } },
    });
    return { editor: writing.editor, multiline: true, set };
  }
  const set = (search: Editor) => {
    const typed = { ...focus, search };
    const matches = diffMatches(typed);
    const row = matches.find((match) => match >= writing.from) ?? matches[0];
    return { focus: row === undefined ? typed : atMatch(typed, row) };
  };
  return { editor: focus.search, multiline: false, set };
}
