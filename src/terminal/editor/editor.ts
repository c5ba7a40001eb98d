import type { Key, Paste } from '../input.ts';
import { type Content, expand, FOLD, join, NOTHING, pasted, refolded, slice, typed } from './content.ts';
import { stepRow } from './layout.ts';
import {
  back,
  forward,
  lineEnd,
  lineStart,
  type Motion,
  nextBoundary,
  restOfLine,
  restOfLineBack,
  spaceBack,
  wordBack,
  wordForward,
} from './motions.ts';

interface Snapshot {
  readonly content: Content;
  /** An offset into `content.text`, always between graphemes. */
  readonly cursor: number;
}

/** What the last key did, where the next one may carry it on. */
type Streak = { kind: 'typing' | 'erasing' | 'killing' } | { kind: 'rows'; column: number };

/** A multi-line text being edited. Treat it as opaque. */
export interface Editor extends Snapshot {
  readonly undo: readonly Snapshot[];
  /** What Ctrl+Y brings back. */
  readonly killed: Content;
  readonly streak: Streak | null;
}

type Command = (editor: Editor, width: number) => Editor | null;

const UNDO_STEPS = 200;

const BINDINGS: [keys: string[], command: Command][] = [
  [['left', 'ctrl+b'], move(back)],
  [['right', 'ctrl+f'], move(forward)],
  [['alt+b', 'alt+left', 'ctrl+left'], move(wordBack)],
  [['alt+f', 'alt+right', 'ctrl+right'], move(wordForward)],
  [['home', 'ctrl+a'], move(lineStart)],
  [['end', 'ctrl+e'], move(lineEnd)],
  [['ctrl+home', 'alt+<'], move(() => 0)],
  [['ctrl+end', 'alt+>'], move((text) => text.length)],
  [['up'], moveRow(-1)],
  [['down'], moveRow(1)],
  [['backspace', 'shift+backspace', 'ctrl+h'], erase(back)],
  [['delete', 'ctrl+d'], erase(forward)],
  [['alt+backspace', 'ctrl+backspace'], kill(wordBack)],
  [['alt+d', 'alt+delete', 'ctrl+delete'], kill(wordForward)],
  [['ctrl+w'], kill(spaceBack)],
  [['ctrl+u'], kill(restOfLineBack)],
  [['ctrl+k'], kill(restOfLine)],
  [['ctrl+y'], (editor) => insert(editor, editor.killed)],
  [['ctrl+j', 'shift+enter', 'alt+enter'], (editor) => insertText(editor, '\n')],
  // Legacy terminals send one byte for all of these; the newer encodings tell them apart.
  [['ctrl+_', 'ctrl+-', 'ctrl+/', 'ctrl+shift+-', 'ctrl+shift+_'], undo],
];
const COMMANDS = new Map(BINDINGS.flatMap(([keys, command]) => keys.map((key) => [key, command] as const)));

/** The cursor starts at the end. */
export function createEditor(text = ''): Editor {
  const content = typed(text);
  return { content, cursor: content.text.length, undo: [], killed: NOTHING, streak: null };
}

/** What is sent: the text with its pastes unfolded. */
export function editorText(editor: Editor): string {
  return expand(editor.content);
}

/** The text with a space for each folded paste. */
export function textInSight({ content }: Editor): string {
  return content.text.replaceAll(FOLD, ' ');
}

/**
 * Null leaves the key to the caller: it is no editing key, or it is Up or Down with no row to go to.
 * Given the `width` of the layout, those two move by displayed rows.
 */
export function edit(editor: Editor, input: Key | Paste, width = Number.POSITIVE_INFINITY): Editor | null {
  if (input.type === 'paste') return insert(editor, pasted(input.text));
  const command = COMMANDS.get(input.name);
  if (command) return command(editor, width);
  return input.text === null || /\p{Cc}/u.test(input.text) ? null : type(editor, input.text);
}

/** Whether the last thing done to it was to type or erase. */
export function isBeingTyped({ streak }: Editor): boolean {
  return streak !== null && streak.kind !== 'rows';
}

export function insertText(editor: Editor, text: string): Editor {
  return insert(editor, typed(text));
}

/** One step that can be undone. The same text changes nothing, so its pastes stay folded. */
export function replaceText(editor: Editor, text: string): Editor {
  return text === editorText(editor) ? editor : splice(editor, 0, editor.content.text.length, typed(text));
}

/**
 * Like `replaceText`, for a change that the person did not make: pastes stay folded, and `moveCursor` turns the
 * cursor's offset in the old text into one in the new.
 */
export function changeText(editor: Editor, text: string, moveCursor: (offset: number) => number): Editor {
  if (text === editorText(editor)) return editor;
  const content = refolded(text, editor.content.pastes);
  const offset = moveCursor(expand(slice(editor.content, 0, editor.cursor)).length);
  const cursor = Math.min(refolded(text.slice(0, offset), content.pastes).text.length, content.text.length);
  return {
    ...splice(editor, 0, editor.content.text.length, content),
    cursor: nextBoundary(content.text, cursor),
  };
}

/** Reaches back no further than the last folded paste, which is nothing to complete. */
export function textBeforeCursor({ content, cursor }: Editor): string {
  const before = content.text.slice(0, cursor);
  return before.slice(before.lastIndexOf(FOLD) + 1);
}

/** Replaces the last `length` code units of `textBeforeCursor`. */
export function replaceBeforeCursor(editor: Editor, length: number, text: string): Editor {
  const start = editor.cursor - Math.min(length, textBeforeCursor(editor).length);
  return splice(editor, start, editor.cursor, typed(text));
}

function insert(editor: Editor, content: Content): Editor {
  return splice(editor, editor.cursor, editor.cursor, content);
}

/** Typing is undone a word at a time. */
function type(editor: Editor, text: string): Editor {
  const startsWord = text !== ' ' && editor.content.text[editor.cursor - 1] === ' ';
  const from = startsWord ? { ...editor, streak: null } : editor;
  return splice(from, editor.cursor, editor.cursor, typed(text), { kind: 'typing' });
}

function splice(
  editor: Editor,
  start: number,
  end: number,
  added: Content,
  streak: Streak | null = null,
): Editor {
  if (start === end && added.text === '') return editor;
  const content = join(slice(editor.content, 0, start), added, slice(editor.content, end));
  const carriesOn = streak !== null && streak.kind !== 'killing' && streak.kind === editor.streak?.kind;
  const before = { content: editor.content, cursor: editor.cursor };
  return {
    ...editor,
    content,
    cursor: nextBoundary(content.text, start + added.text.length),
    undo: carriesOn ? editor.undo : [...editor.undo.slice(1 - UNDO_STEPS), before],
    streak,
  };
}

function undo(editor: Editor): Editor {
  const before = editor.undo.at(-1);
  return before ? { ...editor, ...before, undo: editor.undo.slice(0, -1), streak: null } : editor;
}

function move(motion: Motion): Command {
  return (editor) => {
    const cursor = motion(editor.content.text, editor.cursor);
    return cursor === editor.cursor ? editor : { ...editor, cursor, streak: null };
  };
}

function moveRow(step: -1 | 1): Command {
  return (editor, width) => {
    const place = stepRow(editor, step, width, editor.streak?.kind === 'rows' ? editor.streak.column : null);
    return place && { ...editor, cursor: place.cursor, streak: { kind: 'rows', column: place.column } };
  };
}

function erase(motion: Motion): Command {
  return (editor) => splice(editor, ...reach(editor, motion), NOTHING, { kind: 'erasing' });
}

/** Kills in a row add up, and come back together. */
function kill(motion: Motion): Command {
  return (editor) => {
    const [start, end] = reach(editor, motion);
    if (start === end) return editor;
    const cut = slice(editor.content, start, end);
    const earlier = editor.streak?.kind === 'killing' ? editor.killed : NOTHING;
    const killed = start < editor.cursor ? join(cut, earlier) : join(earlier, cut);
    return { ...splice(editor, start, end, NOTHING, { kind: 'killing' }), killed };
  };
}

function reach({ content, cursor }: Editor, motion: Motion): [start: number, end: number] {
  const target = motion(content.text, cursor);
  return target < cursor ? [target, cursor] : [cursor, target];
}
