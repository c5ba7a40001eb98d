/** Searching the transcript in the pane. Loaded items are searched here, and older ones by the supervisor. */

import type { Item } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { excerptFor, type Hit } from '../../model/search.ts';
import { sameTranscript, type TranscriptId } from '../../model/transcript.ts';
import { createEditor } from '../../terminal/editor/editor.ts';
import type { Outcome } from '../actions/action.ts';
import { type Change, call, changed, type Effect } from '../change.ts';
import { select } from '../list/rows.ts';
import { isConnected, selectedMachine } from '../machines/machines.ts';
import { perScene, type Scene } from '../scene.ts';
import { matchingRows } from '../transcript/matches.ts';
import { anchorAt, indexOfSeq } from '../transcript/scroll.ts';
import { FOLLOWING, type Search } from '../view.ts';
import {
  queryOf,
  sheetOf,
  termsOf,
  transcriptOf,
  transcriptWindow,
  wantedTranscript,
  withReading,
} from './reading.ts';

const verdicts = new WeakMap<Item, { query: string; matches: boolean }>();

function foundFor(scene: Scene): Search['found'] {
  const found = scene.view.reading.search?.found;
  return found?.query === queryOf(scene) ? found : null;
}

/** The `seq` of every item known to match, newest first. */
const matchesOf = perScene((scene): number[] => {
  const query = queryOf(scene);
  if (query === '') return [];
  const loaded = (transcriptOf(scene)?.items ?? []).filter((item) => {
    const known = verdicts.get(item);
    const verdict =
      known?.query === query ? known : { query, matches: excerptFor(item, termsOf(scene)) !== null };
    verdicts.set(item, verdict);
    return verdict.matches;
  });
  return [...new Set([...loaded.map(({ seq }) => seq), ...(foundFor(scene)?.seqs ?? [])])].sort(
    (a, b) => b - a,
  );
});

/** `2 of 7`, or why there is no such count. */
export function searchStatus(scene: Scene): string {
  const matches = matchesOf(scene);
  const { picked, sought } = scene.view.reading;
  if (queryOf(scene) === '') return '';
  if (matches.length === 0) return isAwaitingOlder(scene) ? 'searching…' : 'no match';
  if (typeof sought === 'number') return 'loading…';
  const count = `${matches.length}${foundFor(scene)?.hasOlder ? '+' : ''}`;
  const index = matches.indexOf(picked ?? Number.NaN);
  return index >= 0 ? `${index + 1} of ${count}` : `${count} found`;
}

function isAwaitingOlder(scene: Scene): boolean {
  return (
    transcriptOf(scene)?.hasOlder === true && isConnected(scene, selectedMachine(scene)) && !foundFor(scene)
  );
}

/** What the supervisor should be asked now: the first hits, or more once the person has reached the last. */
export function searchDue(scene: Scene): { subject: string; effect: Effect } | null {
  const query = queryOf(scene);
  const transcript = wantedTranscript(scene);
  const found = foundFor(scene);
  if (query === '' || !transcript || !isConnected(scene, selectedMachine(scene))) return null;
  const before = found?.seqs.at(-1);
  const hasReachedLast = before !== undefined && (scene.view.reading.picked ?? before + 1) <= before;
  if (found ? !(found.hasOlder && hasReachedLast) : !transcriptOf(scene)?.hasOlder) return null;
  const done = (later: Scene, hits: Hit[]) => withHits(later, transcript, query, found?.seqs ?? [], hits);
  const failed = (later: Scene) => done(later, []);
  const params = { query, transcript, before, limit: LIMITS.searchHits };
  return { subject: JSON.stringify(params), effect: call('item/search', params, { done, failed }) };
}

function withHits(
  scene: Scene,
  asked: TranscriptId,
  query: string,
  newer: readonly number[],
  hits: Hit[],
): Change {
  const { search } = scene.view.reading;
  const wanted = wantedTranscript(scene);
  if (!search || queryOf(scene) !== query || !wanted || !sameTranscript(wanted, asked)) return {};
  const seqs = [...newer, ...hits.map(({ seq }) => seq)];
  return withReading(scene, {
    search: { ...search, found: { query, seqs, hasOlder: hits.length === LIMITS.searchHits } },
  });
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

/** To the next match that is out of sight in a tall item, or else to the next item that has one. */
export function stepMatch(scene: Scene, direction: -1 | 1): Outcome {
  const matches = matchesOf(scene);
  if (matches.length === 0) return 'Nothing matches.';
  const { picked, sought } = scene.view.reading;
  const from = typeof sought === 'number' ? sought : picked;
  if (from === null) return withReading(scene, { sought: 'nearest' });

  const sheet = sheetOf(scene);
  const index = indexOfSeq(sheet, from);
  const inSight = transcriptWindow(scene).rows.filter((row) => row.index === index);
  const edge =
    from === picked && matches.includes(from) ? inSight.at(direction < 0 ? 0 : -1)?.line : undefined;
  const beyond = matchingRows(sheet.linesOf(index), termsOf(scene)).filter(
    (line) => edge !== undefined && (line - edge) * direction > 0,
  );
  const line = beyond.at(direction < 0 ? -1 : 0);
  if (line !== undefined) return bringIntoSight(scene, index, line);

  const next = direction < 0 ? matches.find((seq) => seq < from) : matches.findLast((seq) => seq > from);
  if (next === undefined) return `That is the ${direction < 0 ? 'oldest' : 'newest'} match.`;
  return withReading(scene, { sought: next });
}

/** Shows the sought match as soon as its page is there. */
export function settleSought(scene: Scene): Change {
  const { sought } = scene.view.reading;
  const transcript = transcriptOf(scene);
  if (sought === null || !transcript) return {};
  const seq = sought === 'nearest' ? nearestMatch(scene) : sought;
  if (seq === undefined)
    return queryOf(scene) && isAwaitingOlder(scene) ? {} : withReading(scene, { sought: null });
  const index = indexOfSeq(sheetOf(scene), seq);
  if (transcript.items[index]?.seq === seq) return show(scene, index, seq);
  const next = index === 0 && transcript.hasOlder ? seq : null;
  return next === sought ? {} : withReading(scene, { sought: next });
}

/** The newest match that is not below the window, or else the first below it. */
function nearestMatch(scene: Scene): number | undefined {
  const bottom = sheetOf(scene).items[transcriptWindow(scene).rows.at(-1)?.index ?? -1];
  const matches = matchesOf(scene);
  return matches.find((seq) => !bottom || seq <= bottom.seq) ?? matches.at(-1);
}

/** Unfolds the item only if that shows more matches. */
function show(scene: Scene, index: number, seq: number): Change {
  const rowsIn = (candidate: Scene) => matchingRows(sheetOf(candidate).linesOf(index), termsOf(scene));
  const unfolded = new Set(scene.view.reading.unfolded).add(seq);
  const opened = changed(scene, withReading(scene, { unfolded }));
  const shown = rowsIn(opened).length > rowsIn(scene).length || rowsIn(scene).length === 0 ? opened : scene;
  const { picked } = scene.view.reading;
  const comesFromAbove = picked !== null && picked < seq;
  return bringIntoSight(shown, index, rowsIn(shown).at(comesFromAbove ? 0 : -1) ?? 0);
}

function bringIntoSight(scene: Scene, index: number, line: number): Change {
  const sheet = sheetOf(scene);
  const { rows, top } = transcriptWindow(scene);
  const isInSight = rows.some((row) => row.index === index && row.line === line);
  const anchor = isInSight
    ? anchorAt(sheet, top)
    : anchorAt(sheet, { index, line }, -Math.floor(sheet.height / 2));
  return withReading(scene, { anchor, picked: sheet.items[index]?.seq ?? null, sought: null });
}
