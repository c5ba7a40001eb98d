/** The transcript in the message pane, and moving about in it. */
import type { Item } from '../../model/item.ts';
import { searchTerms } from '../../model/search.ts';
import { sameTranscript, type Transcript, type TranscriptId } from '../../model/transcript.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import { keyOf } from '../actions/lookup.ts';
import { type Change, changed } from '../change.ts';
import { awaitsDecision } from '../inbox/inbox.ts';
import { perScene, type Scene, selectedRecord } from '../scene.ts';
import { itemLines } from '../transcript/item-lines.ts';
import { anchorAt, hiddenRows, indexOfSeq, type Sheet, windowAt } from '../transcript/scroll.ts';
import type { Reading } from '../view.ts';
import { paneOf } from './pane.ts';

/** These mostly take one row, and read best as a block. */
const DEEDS: ReadonlySet<Item['kind'] | undefined> = new Set(['command', 'edit', 'tool', 'subagent']);

export function wantedTranscript(scene: Scene): TranscriptId | null {
  const session = selectedRecord(scene)?.session.id;
  return session ? { session, subagent: scene.view.reading.subagent?.id ?? null } : null;
}

/** Null while it loads. The source may still hold the one before. */
export function transcriptOf(scene: Scene): Transcript | null {
  const [transcript] = scene.source.transcripts;
  const wanted = wantedTranscript(scene);
  return transcript && wanted && sameTranscript(transcript, wanted) ? transcript : null;
}

const QUERY_LENGTH = 200;

/** The words of a typed search, in the one spelling by which searches are told apart. */
export function toQuery(typed: string): string {
  return searchTerms(typed.slice(0, QUERY_LENGTH)).join(' ');
}

export const queryOf = perScene(({ view: { reading } }) =>
  reading.search ? toQuery(editorText(reading.search.editor)) : '',
);

export const termsOf = perScene((scene) => searchTerms(queryOf(scene)));

export const sheetOf = perScene((scene): Sheet => {
  const items = transcriptOf(scene)?.items ?? [];
  const { width, transcriptRows } = paneOf(scene);
  const { unfolded } = scene.view.reading;
  const record = selectedRecord(scene);
  const cwd = record?.session.cwd ?? '';
  const linesOf = (index: number) => {
    const item = items[index];
    if (!item) return [];
    const isUnfolded = unfolded.has(item.seq);
    const waiting = awaitsDecision(item, record?.requests ?? []);
    return itemLines(item, {
      width,
      cwd,
      unfolded: isUnfolded,
      waiting,
      query: isUnfolded ? queryOf(scene) : '',
      pagerKey: isUnfolded ? keyOf(scene, 'transcript.page') : '',
    });
  };
  const isSpaced = (index: number) =>
    index < items.length - 1 && !(DEEDS.has(items[index]?.kind) && DEEDS.has(items[index + 1]?.kind));
  return { items, height: transcriptRows, linesOf, isSpaced };
});

export const transcriptWindow = perScene((scene) => windowAt(sheetOf(scene), scene.view.reading.anchor));

export function pickedItem(scene: Scene): Item | undefined {
  const { picked } = scene.view.reading;
  const item = picked === null ? undefined : transcriptOf(scene)?.items[indexOfSeq(sheetOf(scene), picked)];
  return item?.seq === picked ? item : undefined;
}

export function withReading({ view }: Scene, fields: Partial<Reading>): Change {
  return { reading: { ...view.reading, ...fields } };
}

/** Reaching the end follows it again. An item that leaves the window is no longer picked. */
export function scrollBy(scene: Scene, rows: number): Change {
  const sheet = sheetOf(scene);
  const anchor = anchorAt(sheet, transcriptWindow(scene).top, rows);
  const window = windowAt(sheet, anchor);
  if (window.atEnd) return withReading(scene, { anchor: null, picked: null });
  const { picked } = scene.view.reading;
  const isInSight = window.rows.some(({ index }) => sheet.items[index]?.seq === picked);
  return withReading(scene, { anchor, picked: isInSight ? picked : null });
}

/** Goes to the next item, but first through the rest of a tall one. Past the last, it follows the end. */
export function pickNext(scene: Scene, direction: -1 | 1): Change {
  const sheet = sheetOf(scene);
  const window = transcriptWindow(scene);
  const pick = (index: number, rows: number) =>
    withReading(scene, {
      picked: sheet.items[index]?.seq ?? null,
      anchor: anchorAt(sheet, window.top, rows),
    });
  const followEnd = withReading(scene, { anchor: null, picked: null });

  const inSight = window.rows.filter(({ text }) => text !== null);
  const current = inSight.find(({ index }) => sheet.items[index]?.seq === scene.view.reading.picked)?.index;
  if (current === undefined) {
    if (direction > 0 && window.atEnd) return followEnd;
    const nearest = inSight.at(direction < 0 ? -1 : 0);
    return nearest ? pick(nearest.index, 0) : scrollBy(scene, direction);
  }

  let target = current;
  if (hiddenRows(sheet, window, current, direction) === 0) {
    do target += direction;
    while (sheet.items[target] && sheet.linesOf(target).length === 0);
  }
  if (!sheet.items[target]) return direction > 0 ? followEnd : {};
  const stride = Math.max(2, Math.floor(sheet.height / 2));
  return pick(target, direction * Math.min(stride, hiddenRows(sheet, window, target, direction)));
}

/** Shows as much of the item as fits afterwards, from its first row. */
export function toggleFold(scene: Scene, { seq }: Item): Change {
  const unfolded = new Set(scene.view.reading.unfolded);
  if (!unfolded.delete(seq)) unfolded.add(seq);
  const index = indexOfSeq(sheetOf(scene), seq);
  const { rows, top } = transcriptWindow(scene);
  const rowsAbove = rows.filter((row) => row.index < index).length;
  const sheet = sheetOf(changed(scene, withReading(scene, { unfolded })));
  const overflow = Math.max(0, rowsAbove + sheet.linesOf(index).length - sheet.height);
  const anchor = rowsAbove === 0 ? { seq, line: 0 } : anchorAt(sheet, top, Math.min(rowsAbove, overflow));
  return withReading(scene, { unfolded, anchor });
}
