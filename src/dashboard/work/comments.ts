/** Comments on a session's diff. They are kept as one draft, a JSON line each, and so outlast the dashboard. */

import { z } from 'zod';
import { fenced } from '../../model/fenced.ts';
import { revealLine } from '../../terminal/clean.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import type { Change } from '../core/change.ts';
import type { View } from '../core/view.ts';
import { draftAbout, draftOf, withDraft } from '../writing/drafts.ts';
import { type Merge, mergeTexts } from '../writing/merge.ts';
import { type FlatDiff, rowOfSpot, type Spot, spotAt, spotKey } from './flat-diff.ts';

const Comment = z.object({
  path: z.string(),
  number: z.number().nullable(),
  line: z.string(),
  text: z.string(),
});
export type Comment = z.infer<typeof Comment>;

const parsed = new WeakMap<Editor, Comment[]>();

export function commentsOf(view: View, session: string): Comment[] {
  const draft = draftOf(view, draftAbout('comments', session));
  const comments = parsed.get(draft) ?? readComments(editorText(draft));
  parsed.set(draft, comments);
  return comments;
}

export function isCommentsDraft(key: string): boolean {
  return key.startsWith(draftAbout('comments', ''));
}

/** Merges the text of each comment, since two edits to one line of JSON could leave it unreadable. */
export const mergeComments: Merge = (base, mine, theirs) => {
  if (mine === base) return theirs;
  const bySpot = (text: string) => new Map(readComments(text).map((comment) => [spotKey(comment), comment]));
  const [before, own, others] = [bySpot(base), bySpot(mine), bySpot(theirs)];
  const merged = [...new Map([...others, ...own])].map(([spot, comment]) => {
    const textIn = (comments: Map<string, Comment>) => comments.get(spot)?.text ?? '';
    return { ...comment, text: mergeTexts(textIn(before), textIn(own), textIn(others)) };
  });
  return writeComments(merged.filter(({ text }) => text.trim() !== ''));
};

function readComments(text: string): Comment[] {
  return text.split('\n').flatMap(readComment);
}

function writeComments(comments: Comment[]): string {
  return comments.map((comment) => JSON.stringify(comment)).join('\n');
}

function readComment(line: string): Comment[] {
  try {
    return [Comment.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

export function withComments(view: View, session: string, comments: Comment[]): Change {
  return withDraft(view, draftAbout('comments', session), createEditor(writeComments(comments)));
}

/** An empty text removes the comment. */
export function withComment(view: View, session: string, spot: Spot, text: string): Change {
  const comments = commentsOf(view, session);
  const index = comments.findIndex((other) => spotKey(other) === spotKey(spot));
  const written = text.trim() === '' ? [] : [{ path: spot.path, number: spot.number, line: spot.line, text }];
  return withComments(view, session, comments.toSpliced(index < 0 ? comments.length : index, 1, ...written));
}

/** `src/a.ts, line 4`. */
export function describeSpot({ path, number, line }: Spot): string {
  if (number === null) return revealLine(path);
  return `${revealLine(path)}, ${line.startsWith('-') ? 'removed ' : ''}line ${number}`;
}

/** Each comment under the line that it is about, with the number that this line has now. */
export function commentsMessage(comments: Comment[], flat: FlatDiff | null): string {
  const parts = comments.map((comment) => {
    const row = flat && rowOfSpot(flat, comment);
    const now = flat && row !== null ? spotAt(flat, row) : null;
    const place = `${describeSpot(now ?? comment)}${flat && !now ? ' (changed since)' : ''}:`;
    const quoted = comment.line ? [fenced(revealQuoted(comment.line), 'diff')] : [];
    return [place, ...quoted, comment.text.trim()].join('\n');
  });
  return [`${comments.length > 1 ? 'Comments' : 'A comment'} on your changes.`, ...parts].join('\n\n');
}

function revealQuoted(line: string): string {
  return line.split('\t').map(revealLine).join('\t');
}
