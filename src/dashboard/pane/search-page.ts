/** Searching the transcript in a pane. Loaded items are searched here, and older ones by the supervisor. */

import type { Item } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { excerptFor, type Hit } from '../../model/search.ts';
import { sameTranscript, type TranscriptId } from '../../model/transcript.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type ActionGroup, backKey, type Handler, WATCHING } from '../core/action.ts';
import { type Change, call } from '../core/change.ts';
import { after, type Errand, SEARCH_MS } from '../core/errand.ts';
import { expectProse } from '../core/guard.ts';
import { oncePer } from '../core/memo.ts';
import type { Page } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { PANE } from '../core/view.ts';
import { select } from '../list/rows.ts';
import { matchingRows } from '../transcript/matches.ts';
import { FOLLOWING, type TranscriptSearch } from '../transcript/reading.ts';
import { anchorAt, indexOfSeq } from '../transcript/scroll.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { isReachable, mainPane, type Pane, transcriptOf, wantedTranscript } from './pane.ts';
import { contentOf, type Moved, queryOf, termsOf, transcriptWindow, withReading } from './reading.ts';

declare module '../core/view.ts' {
  interface PageStates {
    search: unknown;
  }
  interface ActionIds {
    search: 'accept' | 'older' | 'newer' | 'cancel';
  }
}

const verdicts = new WeakMap<Item, { query: string; matches: boolean }>();

function foundFor(pane: Pane): TranscriptSearch['found'] {
  const found = pane.reading.search?.found;
  return found?.query === queryOf(pane) ? found : null;
}

/** The `seq` of every item known to match, newest first. */
const matchesOf = oncePer((pane: Pane): number[] => {
  const query = queryOf(pane);
  if (query === '') return [];
  const loaded = (transcriptOf(pane)?.items ?? []).filter((item) => {
    const known = verdicts.get(item);
    const verdict =
      known?.query === query ? known : { query, matches: excerptFor(item, termsOf(pane)) !== null };
    verdicts.set(item, verdict);
    return verdict.matches;
  });
  return [...new Set([...loaded.map(({ seq }) => seq), ...(foundFor(pane)?.seqs ?? [])])].sort(
    (a, b) => b - a,
  );
});

/** `2 of 7`, or why there is no such count. */
export function searchStatus(pane: Pane): string {
  const matches = matchesOf(pane);
  const { picked, sought } = pane.reading;
  if (queryOf(pane) === '') return '';
  if (matches.length === 0) return isAwaitingOlder(pane) ? 'searching…' : 'no match';
  if (typeof sought === 'number') return 'loading…';
  const count = `${matches.length}${foundFor(pane)?.hasOlder ? '+' : ''}`;
  const index = matches.indexOf(picked ?? Number.NaN);
  return index >= 0 ? `${index + 1} of ${count}` : `${count} found`;
}

function isAwaitingOlder(pane: Pane): boolean {
  return transcriptOf(pane)?.hasOlder === true && isReachable(pane) && !foundFor(pane);
}

/** What the supervisor should be asked now for the main pane: the first hits, or more once the person has reached the last. */
export function searchOlder(scene: Scene): Errand | null {
  const pane = mainPane(scene);
  const query = queryOf(pane);
  const transcript = wantedTranscript(pane);
  const found = foundFor(pane);
  if (query === '' || !transcript || !isReachable(pane)) return null;
  const before = found?.seqs.at(-1);
  const hasReachedLast = before !== undefined && (pane.reading.picked ?? before + 1) <= before;
  if (found ? !(found.hasOlder && hasReachedLast) : !transcriptOf(pane)?.hasOlder) return null;
  const done = (later: Scene, hits: Hit[]) =>
    withHits(mainPane(later), transcript, query, found?.seqs ?? [], hits);
  const failed = (later: Scene) => done(later, []);
  const params = { query, transcript, before, limit: LIMITS.searchHits };
  return after(SEARCH_MS, JSON.stringify(params), call('item/search', params, { done, failed }));
}

function withHits(
  pane: Pane,
  asked: TranscriptId,
  query: string,
  newer: readonly number[],
  hits: Hit[],
): Moved {
  const { search } = pane.reading;
  const wanted = wantedTranscript(pane);
  if (!search || queryOf(pane) !== query || !wanted || !sameTranscript(wanted, asked)) return {};
  const seqs = [...newer, ...hits.map(({ seq }) => seq)];
  return withReading(pane, {
    search: { ...search, found: { query, seqs, hasOlder: hits.length === LIMITS.searchHits } },
  });
}

/** To the next match that is out of sight in a tall item, or else to the next item that has one. */
export function stepMatch(pane: Pane, direction: -1 | 1): Moved | string {
  const matches = matchesOf(pane);
  if (matches.length === 0) return 'Nothing matches.';
  const { picked, sought } = pane.reading;
  const from = typeof sought === 'number' ? sought : picked;
  if (from === null) return withReading(pane, { sought: 'nearest' });

  const content = contentOf(pane);
  const index = indexOfSeq(content, from);
  const inSight = transcriptWindow(pane).rows.filter((row) => row.index === index);
  const edge =
    from === picked && matches.includes(from) ? inSight.at(direction < 0 ? 0 : -1)?.line : undefined;
  const beyond = matchingRows(content.linesOf(index), termsOf(pane)).filter(
    (line) => edge !== undefined && (line - edge) * direction > 0,
  );
  const line = beyond.at(direction < 0 ? -1 : 0);
  if (line !== undefined) return bringIntoSight(pane, index, line);

  const next = direction < 0 ? matches.find((seq) => seq < from) : matches.findLast((seq) => seq > from);
  if (next === undefined) return `That is the ${direction < 0 ? 'oldest' : 'newest'} match.`;
  return withReading(pane, { sought: next });
}

/** Shows the sought match as soon as it has loaded. */
export function showSought(pane: Pane): Moved {
  const { sought } = pane.reading;
  const transcript = transcriptOf(pane);
  if (sought === null || !transcript) return {};
  const seq = sought === 'nearest' ? nearestMatch(pane) : sought;
  if (seq === undefined)
    return queryOf(pane) && isAwaitingOlder(pane) ? {} : withReading(pane, { sought: null });
  // Being sought brings an item out of its group.
  const seeking = { ...pane, ...withReading(pane, { sought: seq }) };
  const index = indexOfSeq(contentOf(seeking), seq);
  if (contentOf(seeking).items[index]?.seq === seq) return show(seeking, index, seq);
  const next = index === 0 && transcript.hasOlder ? seq : null;
  return next === sought ? {} : withReading(pane, { sought: next });
}

/** The newest match that is not below the window, or else the first below it. */
function nearestMatch(pane: Pane): number | undefined {
  const bottom = transcriptWindow(pane).rows.at(-1);
  const below = bottom && contentOf(pane).items[bottom.index + 1];
  const matches = matchesOf(pane);
  return matches.find((seq) => !below || seq < below.seq) ?? matches.at(-1);
}

/** Unfolds the item only if that shows more matches. */
function show(pane: Pane, index: number, seq: number): Moved {
  const rowsIn = (candidate: Pane) => matchingRows(contentOf(candidate).linesOf(index), termsOf(pane));
  const unfolded = new Set(pane.reading.unfolded).add(seq);
  const opened = { ...pane, ...withReading(pane, { unfolded }) };
  const shown = rowsIn(opened).length > rowsIn(pane).length || rowsIn(pane).length === 0 ? opened : pane;
  const { picked } = pane.reading;
  const comesFromAbove = picked !== null && picked < seq;
  return bringIntoSight(shown, index, rowsIn(shown).at(comesFromAbove ? 0 : -1) ?? 0);
}

function bringIntoSight(pane: Pane, index: number, line: number): Moved {
  const content = contentOf(pane);
  const { rows, top } = transcriptWindow(pane);
  const isInSight = rows.some((row) => row.index === index && row.line === line);
  const anchor = isInSight
    ? anchorAt(content, top)
    : anchorAt(content, { index, line }, -Math.floor(content.height / 2));
  return withReading(pane, { anchor, picked: content.items[index]?.seq ?? null, sought: null });
}

/** Opens the transcript of a hit from the search of all sessions, and goes on searching there. */
export function goToHit(scene: Scene, { session, subagent, seq }: Hit, query: string): Change {
  return {
    ...select(scene, session),
    pane: 'transcript',
    reading: {
      ...FOLLOWING,
      subagent: subagent === null ? null : { id: subagent, name: 'sub-agent', parent: FOLLOWING },
      search: { editor: createEditor(query), found: null },
      sought: seq,
    },
  };
}

export const endSearch: Handler = (scene) => ({
  focus: PANE,
  ...withReading(mainPane(scene), { search: null, sought: null }),
});

const SEARCH: ActionGroup = {
  title: 'Search',
  serves: WATCHING,
  actions: [
    {
      id: 'search.accept',
      keys: ['enter'],
      title: 'Read from this match, keeping the search',
      hint: 'keep',
      run: (scene, key) => (queryOf(mainPane(scene)) === '' ? endSearch(scene, key) : { focus: PANE }),
    },
    {
      id: 'search.older',
      keys: ['up', 'ctrl+p'],
      title: 'To the match above',
      hint: 'older',
      isAvailable: () => true,
      run: (scene) => stepMatch(mainPane(scene), -1),
    },
    {
      id: 'search.newer',
      keys: ['down', 'ctrl+n'],
      title: 'To the match below',
      hint: 'newer',
      isAvailable: () => true,
      run: (scene) => stepMatch(mainPane(scene), 1),
    },
    backKey('search.cancel', 'End the search', endSearch),
  ],
};

export const searchPage: Page<'search'> = {
  keymaps: [{ groups: [SEARCH], takesText: true }],
  sync: ({ view, now }) => (view.reading.search ? {} : { focus: PANE, guard: expectProse(view.guard, now) }),
  field({ view: { reading } }) {
    const { search } = reading;
    if (!search) return null;
    const set = (editor: Editor): Change => {
      const sought = editorText(editor) === editorText(search.editor) ? reading.sought : 'nearest';
      return { reading: { ...reading, search: { ...search, editor }, sought } };
    };
    return { editor: search.editor, set };
  },
  fieldTitle: (scene) =>
    dockTitle('Search', { remark: `· ${searchStatus(mainPane(scene)) || 'this transcript'}` }),
  wayOut: 'search.cancel',
};
