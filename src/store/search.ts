import type { Item } from '../model/item.ts';
import { excerptFor, type Hit, searchableText, searchTerms } from '../model/search.ts';
import type { TranscriptId } from '../model/transcript.ts';
import type { Database } from './database.ts';
import { ItemRow, selectItems } from './item-row.ts';

export interface Search {
  query: string;
  transcript?: TranscriptId;
  /** Only items older than this one. */
  before?: number;
  limit: number;
}

/** The index is of runs of three characters, so that it finds parts of words, identifiers and CJK text. */
const SHORTEST_INDEXED = 3;
const BATCH = 200;
/** How many items are read for a query that the index cannot narrow down. */
const MOST_READ = 5000;

export function indexItem(db: Database, preview: Item): void {
  const text = searchableText(preview).replaceAll('\0', ' ').toLowerCase();
  db.run('REPLACE INTO item_search (rowid, text) VALUES (?, ?)', preview.seq, Buffer.from(text).toString());
}

/** Newest first. The index proposes, and each item is then checked against the whole query. */
export function searchItems(db: Database, { query, transcript, before, limit }: Search): Hit[] {
  const terms = searchTerms(query);
  const hits: Hit[] = [];
  let below = before ?? Number.MAX_SAFE_INTEGER;
  for (let read = 0; terms.length > 0 && hits.length < limit && read < MOST_READ; read += BATCH) {
    const items = candidates(db, terms, transcript, below);
    for (const item of items) {
      const { session, subagent, seq, kind, at } = item;
      const excerpt = excerptFor(item, terms);
      if (excerpt !== null) hits.push({ session, subagent, seq, kind, excerpt, at });
      below = seq;
    }
    if (items.length < BATCH) break;
  }
  return hits.slice(0, limit);
}

function candidates(
  db: Database,
  terms: string[],
  transcript: TranscriptId | undefined,
  below: number,
): Item[] {
  const phrases = terms
    .filter((term) => [...term].length >= SHORTEST_INDEXED)
    .map((term) => `"${term.replaceAll('"', '""')}"`);
  const within = transcript ? 'AND session = ? AND subagent IS ?' : '';
  const scope = transcript ? [transcript.session, transcript.subagent] : [];
  const columns = selectItems('preview');
  if (phrases.length === 0) {
    return db.rows(
      ItemRow,
      `${columns} FROM items WHERE seq < ? ${within} ORDER BY seq DESC LIMIT ?`,
      below,
      ...scope,
      BATCH,
    );
  }
  return db.rows(
    ItemRow,
    `${columns} FROM item_search CROSS JOIN items ON seq = item_search.rowid
     WHERE item_search MATCH ? AND item_search.rowid < CAST(? AS INTEGER) ${within}
     ORDER BY item_search.rowid DESC LIMIT ?`,
    phrases.join(' '),
    below,
    ...scope,
    BATCH,
  );
}
