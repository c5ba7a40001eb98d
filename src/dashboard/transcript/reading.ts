import type { Editor } from '../../terminal/editor/editor.ts';
import type { Anchor } from './scroll.ts';

export interface TranscriptSearch {
  editor: Editor;
  /** The items that the supervisor found, which reach back past the loaded ones. */
  found: { query: string; seqs: readonly number[]; hasOlder: boolean } | null;
}

/** Where the person is in a transcript of a session. Items are named by their `seq`. */
export interface Reading {
  /** Null follows the end. */
  anchor: Anchor | null;
  picked: number | null;
  unfolded: ReadonlySet<number>;
  /** One that was picked in the list has no `parent` to go back to. */
  subagent: { id: string; name: string; parent: Reading | null } | null;
  search: TranscriptSearch | null;
  /** The match to bring into sight once it has loaded. */
  sought: number | 'nearest' | null;
  /** The item before which the person's last message is to be shown, once that has loaded. */
  messageBefore: number | null;
}

export const FOLLOWING: Reading = {
  anchor: null,
  picked: null,
  unfolded: new Set(),
  subagent: null,
  search: null,
  sought: null,
  messageBefore: null,
};
