import { createEditor, type Editor } from './editor.ts';

/** Earlier texts, and how far back the person has walked through them. */
export interface History {
  /** Oldest first. */
  readonly texts: readonly string[];
  /** 0 at the draft, 1 at the newest text. */
  readonly depth: number;
  /** The editors left behind on this walk, by depth, so that neither the draft nor a change is lost. */
  readonly left: ReadonlyMap<number, Editor>;
}

export interface Recalled {
  history: History;
  editor: Editor;
}

const KEPT_TEXTS = 200;

/** `texts` are oldest first. Of repeats, only the latest is kept. */
export function createHistory(texts: readonly string[] = []): History {
  const newestFirst = new Set(texts.filter((text) => text.trim() !== '').reverse());
  return { texts: [...newestFirst].slice(0, KEPT_TEXTS).reverse(), depth: 0, left: new Map() };
}

/** Adds a text that was sent, and ends the walk. */
export function remember(history: History, text: string): History {
  return createHistory([...history.texts, text]);
}

/** For Up. Null at the oldest text. */
export function older(history: History, editor: Editor): Recalled | null {
  return walk(history, editor, history.depth + 1);
}

/** For Down. Null at the draft. */
export function newer(history: History, editor: Editor): Recalled | null {
  return walk(history, editor, history.depth - 1);
}

/** To the text that is so far back. Null if there is none. */
export function walk(history: History, editor: Editor, depth: number): Recalled | null {
  if (depth < 0 || depth > history.texts.length) return null;
  return {
    history: { ...history, depth, left: new Map(history.left).set(history.depth, editor) },
    editor: history.left.get(depth) ?? createEditor(history.texts.at(-depth)),
  };
}
