/** Typed text is in an editor, on its way, or with the supervisor. It is never in none of them. */

import { createEditor, type Editor, editorText, replaceText } from '../../terminal/editor/editor.ts';
import { createHistory, type History } from '../../terminal/editor/history.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import { after, type Errand } from '../core/errand.ts';
import { keyOf } from '../core/lookup.ts';
import type { Field } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { isConnected } from '../machines/machines.ts';

declare module '../core/view.ts' {
  interface View {
    /** By session id, and under the keys that pages choose, as with `draftAbout`. */
    drafts: Readonly<Record<string, Editor>>;
    /** The drafts as the supervisor has them; null until it has said. */
    savedDrafts: Readonly<Record<string, string>> | null;
    sending: readonly Sending[];
    history: History;
  }
}

/** Text that has left its editor, and that the supervisor has not yet acknowledged. */
interface Sending {
  session: string;
  text: string;
  hasImages?: boolean;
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

/** The drafts that differ from the supervisor's. Text on its way counts as a draft until it has arrived. */
export function unsavedDrafts(view: View): [key: string, text: string][] {
  const keys = new Set([...Object.keys(view.drafts), ...view.sending.map(({ session }) => session)]);
  return [...keys].flatMap((key): [string, string][] => {
    const onItsWay = view.sending.filter(({ session }) => session === key).map(({ text }) => text);
    const text = joinTexts([...onItsWay, editorText(draftOf(view, key))]);
    return text === (view.savedDrafts?.[key] ?? '') ? [] : [[key, text]];
  });
}

function saveDraft(key: string, text: string): Effect {
  const done = ({ view }: { view: View }) => ({ savedDrafts: { ...view.savedDrafts, [key]: text } });
  return call('draft/save', { key, text }, { done });
}

export const loadDrafts: Effect = call(
  'draft/list',
  {},
  {
    done({ view }, saved) {
      const loaded = Object.entries(saved).map(
        ([key, text]) => [key, prepend(draftOf(view, key), text)] as const,
      );
      return { savedDrafts: saved, drafts: { ...view.drafts, ...Object.fromEntries(loaded) } };
    },
  },
);

export const loadHistory: Effect = call(
  'message/history',
  {},
  { done: ({ view }, texts) => ({ history: createHistory([...texts.toReversed(), ...view.history.texts]) }) },
);

function prepend(editor: Editor, text: string): Editor {
  return replaceText(editor, joinTexts([text, editorText(editor)]));
}

function joinTexts(texts: string[]): string {
  return texts.filter((text) => text !== '').join('\n');
}

export function recallAdvice(scene: Scene): string {
  const key = keyOf(scene, 'composer.older');
  return key && `${key} in the composer brings your text back.`;
}

export function draftField(view: View, key: string): Field {
  return { editor: draftOf(view, key), multiline: true, set: (editor) => withDraft(view, key, editor) };
}

const SAVE_MS = 400;

export function draftsToSave(scene: Scene): [string, Errand][] {
  const { savedDrafts, leaving } = scene.view;
  // Saving before loading would overwrite a draft that the person has not seen.
  if (!savedDrafts || !isConnected(scene, null)) return [];
  return unsavedDrafts(scene.view).map(([key, text]) => [
    `${leaving ? 'saveAtOnce' : 'save'} ${key}`,
    after(leaving ? 0 : SAVE_MS, text, saveDraft(key, text)),
  ]);
}
