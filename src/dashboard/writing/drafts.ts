/** Typed text is in an editor, on its way, or with the supervisor. It is never in none of them. */

import { asMessage } from '../../model/person-command.ts';
import {
  createEditor,
  type Editor,
  editorText,
  replaceText,
  textInSight,
} from '../../terminal/editor/editor.ts';
import { createHistory, type History, remember } from '../../terminal/editor/history.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import type { Field } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { mergeTexts } from './merge.ts';

declare module '../core/view.ts' {
  interface View {
    /** By session id, and under the keys that pages choose, as with `draftAbout`. */
    drafts: Readonly<Record<string, Editor>>;
    sending: readonly Sending[];
    history: History;
  }
}

/** Text that has left its editor, and that the supervisor has not yet acknowledged. */
interface Sending {
  session: string;
  text: string;
  /** It takes several steps, such as reading its images first, so a later text could overtake it. */
  holdsLater?: boolean;
}

/** The key of a text that belongs to a session, and is not a message to it. */
export function draftAbout(kind: 'comments' | 'commit' | 'goal' | 'handoff', session: string): string {
  return `${kind} ${session}`;
}

export function sessionOfDraft(key: string): string | undefined {
  return /^(?:comments|commit|goal|handoff) (.+)$/s.exec(key)?.[1];
}

const EMPTY = createEditor();

export function draftOf(view: View, key: string): Editor {
  return view.drafts[key] ?? EMPTY;
}

export function withDraft(view: View, key: string, editor: Editor): Change {
  return { drafts: { ...view.drafts, [key]: editor } };
}

export function acknowledged(view: View, sending: Sending): Change {
  return { sending: view.sending.filter((other) => other !== sending) };
}

/** Puts text that could not be sent in front of whatever has been typed since. */
export function takenBack(view: View, sending: Sending): Change {
  const draft = prepend(draftOf(view, sending.session), sending.text);
  return { ...acknowledged(view, sending), ...withDraft(view, sending.session, draft) };
}

/** The draft, after the text that has left it and has not yet arrived. */
export function withSending(view: View, key: string): string {
  const onItsWay = view.sending.filter(({ session }) => session === key).map(({ text }) => text);
  return joinTexts([...onItsWay, editorText(draftOf(view, key))]);
}

/** Empties a draft whose text has arrived, but for what another dashboard has added since it went out. */
export function withoutSent(view: View, key: string, sent: string): Change {
  const left = mergeTexts(sent, editorText(draftOf(view, key)), '');
  return withDraft(view, key, createEditor(left));
}

/** Adds a text that was written anywhere but in the composer, where alone `!` starts a command. */
export function rememberMessage(history: History, text: string): History {
  return remember(history, asMessage(text));
}

/** The composer's draft. A folded paste is recalled unfolded, and must not turn into a command by that. */
export function rememberDraft(history: History, draft: Editor): History {
  return (textInSight(draft).startsWith('!') ? remember : rememberMessage)(history, editorText(draft));
}

export const loadHistory: Effect = call(
  'message/history',
  {},
  {
    done: ({ view }, texts) => ({
      history: createHistory([...texts.map(asMessage).toReversed(), ...view.history.texts]),
    }),
  },
);

function prepend(editor: Editor, text: string): Editor {
  return replaceText(editor, joinTexts([text, editorText(editor)]));
}

/** What was typed after a command must not become a further line of it. */
function joinTexts(texts: string[]): string {
  const parts = texts.filter((text) => text !== '');
  return parts.length > 1 ? asMessage(parts.join('\n')) : parts.join('');
}

export function recallAdvice(scene: Scene): string {
  const key = keyOf(scene, 'composer.older');
  return key && `${key} in the composer brings your text back.`;
}

export function draftField(view: View, key: string): Field {
  return { editor: draftOf(view, key), multiline: true, set: (editor) => withDraft(view, key, editor) };
}
