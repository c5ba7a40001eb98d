/** Makes one text of two that were edited apart. What either has added stays, and what either has removed goes. */

import { diffWordsWithSpace } from 'diff';
import { changeText, type Editor, editorText } from '../../terminal/editor/editor.ts';

/** `base` is the text from which both started. */
export type Merge = (base: string, mine: string, theirs: string) => string;

/** Replaces a stretch of the earlier text. */
interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Past this many changed words a text counts as rewritten, since comparing it would hold up the keys. */
const COMPARED_EDITS = 200;

export const mergeTexts: Merge = (base, mine, theirs) => {
  if (mine === base || mine === theirs) return theirs;
  if (theirs === base) return mine;
  if (base === '') return `${theirs}\n${mine}`;
  const own = editsBetween(base, mine);
  const others = editsBetween(base, theirs).filter((edit) => !own.some((each) => isSame(each, edit)));
  let merged = '';
  let at = 0;
  let followsAddition = false;
  // At the same place mine goes first, so that what is typed next still joins it.
  for (const { start, end, text } of [...own, ...others].sort((a, b) => a.start - b.start)) {
    followsAddition &&= start <= at;
    merged += base.slice(at, Math.max(at, start));
    const wouldRunTogether = followsAddition && /^\S\S$/.test(merged.slice(-1) + text.slice(0, 1));
    merged += wouldRunTogether ? ` ${text}` : text;
    followsAddition ||= text !== '';
    at = Math.max(at, end);
  }
  return merged + base.slice(at);
};

/**
 * The editor with a text that was changed elsewhere, and its cursor by the same words. Text that is added right at
 * the cursor goes before it, unless the person is typing there.
 */
export function followText(editor: Editor, text: string, isTyping = false): Editor {
  return changeText(editor, text, (cursor) => {
    let moved = cursor;
    for (const edit of editsBetween(editorText(editor), text)) {
      if (edit.start > cursor || (edit.start === cursor && (isTyping || edit.end > cursor))) break;
      moved += edit.text.length - (Math.min(edit.end, cursor) - edit.start);
    }
    return moved;
  });
}

/** In order. A single edit is found to the character, and several to the word. */
function editsBetween(before: string, after: string): Edit[] {
  const { head, tail } = sharedEnds(before, after);
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  const parts = removed && added && diffWordsWithSpace(removed, added, { maxEditLength: COMPARED_EDITS });
  if (!parts) return [{ start: head, end: head + removed.length, text: added }];
  const edits: Edit[] = [];
  let at = head;
  for (const part of parts) {
    const end = part.added ? at : at + part.value.length;
    if (part.added || part.removed) {
      const open = edits.at(-1)?.end === at ? edits.pop() : undefined;
      edits.push({
        start: open?.start ?? at,
        end,
        text: (open?.text ?? '') + (part.added ? part.value : ''),
      });
    }
    at = end;
  }
  return edits;
}

/** How much two texts have in common at the start and at the end, without cutting a surrogate pair. */
function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head += 1;
  if (cutsPair(a, head)) head -= 1;
  let tail = 0;
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail += 1;
  if (cutsPair(a, a.length - tail)) tail -= 1;
  return { head, tail };
}

function cutsPair(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}

function isSame(a: Edit, b: Edit): boolean {
  return a.start === b.start && a.end === b.end && a.text === b.text;
}
