import { z } from 'zod';
import { elideItem, type Item, type ItemContent } from '../model/item.ts';
import { LIMITS } from '../model/limits.ts';
import type { Hit } from '../model/search.ts';
import type { ItemBatch, TranscriptId } from '../model/transcript.ts';
import type { Database } from './database.ts';
import { ItemRow, ItemRowIfReadable, Place, selectItems } from './item-row.ts';
import { indexItem, type Search, searchItems } from './search.ts';

const SELECT_WHOLE = `${selectItems('coalesce(whole, preview)')} FROM items`;

/** A page is also cut by size, so that a run of long outputs does not make one huge message. */
const PAGE_CHARACTERS = 1024 * 1024;

/** A part of a session's items. */
export interface ItemSpan {
  afterSeq?: number;
  beforeSeq?: number;
  /** A time. */
  until?: number;
  /** The ids of turns. */
  without?: string[];
}

const IN_SPAN =
  'session = ? AND seq > ? AND seq < ? AND at <= ? AND (turn IS NULL OR turn NOT IN (SELECT value FROM json_each(?)))';

function valuesOf(session: string, span: ItemSpan) {
  const {
    afterSeq = 0,
    beforeSeq = Number.MAX_SAFE_INTEGER,
    until = Number.MAX_SAFE_INTEGER,
    without = [],
  } = span;
  return [session, afterSeq, beforeSeq, until, JSON.stringify(without)];
}

function isOfKind(...kinds: Item['kind'][]): string {
  return `subagent IS NULL AND json_valid(preview) AND preview ->> 'kind' IN ('${kinds.join("', '")}')`;
}

/** Transcripts. A long item is kept twice, so that reading a page never touches its whole text. */
export class Items {
  constructor(private readonly db: Database) {}

  /** An item keeps the place, the time and the turn that it got when it was first saved. */
  save(session: string, content: ItemContent, now: number, turn?: string): Item {
    const whole = JSON.stringify(content);
    const isLong = whole.length > LIMITS.itemPreviewLength;
    const [place] = this.db.rows(
      Place,
      `INSERT INTO items (session, id, subagent, running, at, turn, preview, whole) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT (session, id) DO UPDATE
       SET running = excluded.running, preview = excluded.preview, whole = excluded.whole, saved_at = excluded.at
       RETURNING seq, at, turn`,
      session,
      // Quoted, as SQLite's text ends at a NUL and this comes from an agent.
      JSON.stringify(content.id),
      content.subagent,
      Number(content.status === 'running'),
      now,
      turn ?? null,
      isLong ? JSON.stringify(elideItem(content, LIMITS.itemPreviewLength)) : whole,
      isLong ? whole : null,
    );
    const item = { ...content, ...Place.parse(place), session };
    if (item.status !== 'running') indexItem(this.db, elideItem(item, LIMITS.itemPreviewLength));
    return item;
  }

  search(search: Search): Hit[] {
    return searchItems(this.db, search);
  }

  page({ session, subagent }: TranscriptId, before = Number.MAX_SAFE_INTEGER): ItemBatch {
    const sizes = this.db.rows(
      z.object({ size: z.number() }),
      `SELECT octet_length(preview) AS size FROM items
       WHERE session = ? AND subagent IS ? AND seq < ? ORDER BY seq DESC LIMIT ?`,
      session,
      subagent,
      before,
      LIMITS.pageItems + 1,
    );
    let count = 0;
    let total = 0;
    for (const { size } of sizes) {
      if (count === LIMITS.pageItems || total > PAGE_CHARACTERS) break;
      count += 1;
      total += size;
    }
    const newestFirst = this.db.rows(
      ItemRow,
      `${selectItems('preview')} FROM items
       WHERE session = ? AND subagent IS ? AND seq < ? ORDER BY seq DESC LIMIT ?`,
      session,
      subagent,
      before,
      count,
    );
    return { items: newestFirst.reverse(), hasOlder: sizes.length > count };
  }

  whole(session: string, seq: number): Item | undefined {
    return this.db.rows(ItemRow, `${SELECT_WHOLE} WHERE session = ? AND seq = ?`, session, seq)[0];
  }

  byId(session: string, id: string): Item | undefined {
    return this.db.rows(
      ItemRowIfReadable,
      `${SELECT_WHOLE} WHERE session = ? AND id = ?`,
      session,
      JSON.stringify(id),
    )[0];
  }

  /** What the person first said in a session. */
  firstMessage(session: string, span: ItemSpan = {}): string | undefined {
    const isTheirs = `${isOfKind('message')} AND coalesce(preview ->> 'from', 'run') = 'run'`;
    return this.db.rows(
      ItemRowIfReadable,
      `${SELECT_WHOLE} WHERE ${IN_SPAN} AND ${isTheirs} ORDER BY seq LIMIT 1`,
      ...valuesOf(session, span),
    )[0]?.text;
  }

  /** The latest messages that no part of Reeve wrote, oldest first. */
  latestMessages(session: string, count: number, span: ItemSpan): Item[] {
    const isTheirs = `${isOfKind('message')} AND preview ->> 'from' IS NULL`;
    const sql = `${SELECT_WHOLE} WHERE ${IN_SPAN} AND ${isTheirs} ORDER BY seq DESC LIMIT ?`;
    return this.db
      .rows(ItemRowIfReadable, sql, ...valuesOf(session, span), count)
      .flatMap((item) => item ?? [])
      .reverse();
  }

  /** The messages, answers and plans of its own transcript, oldest first. */
  latestWords(session: string, count: number, span: ItemSpan): Item[] {
    const sql = `${selectItems('preview')} FROM items WHERE ${IN_SPAN} AND ${isOfKind('message', 'text', 'plan')}`;
    return this.db
      .rows(ItemRowIfReadable, `${sql} ORDER BY seq DESC LIMIT ?`, ...valuesOf(session, span), count)
      .flatMap((item) => item ?? [])
      .reverse();
  }

  /** Of all of a session's transcripts, the previews of what was under way at some time in that span. */
  during(session: string, from: number, to: number): { item: Item; endedAt: number }[] {
    const condition = 'session = ?1 AND at <= ?3 AND (running = 1 OR coalesce(saved_at, at) >= ?2)';
    const sql = `${selectItems('preview')}, saved_at FROM items WHERE ${condition} ORDER BY seq`;
    const Row = z.intersection(ItemRow, z.object({ saved_at: z.number().nullable().catch(null) }));
    return this.db.rows(Row, sql, session, from, to).map(({ saved_at, ...item }) => ({
      item,
      endedAt: item.status === 'running' ? Number.POSITIVE_INFINITY : (saved_at ?? item.at),
    }));
  }

  /** Of all of a session's transcripts, oldest first. */
  latest(session: string, count: number, span: ItemSpan = {}): Item[] {
    const sql = `${SELECT_WHOLE} WHERE ${IN_SPAN} ORDER BY seq DESC LIMIT ?`;
    return this.db.rows(ItemRow, sql, ...valuesOf(session, span), count).reverse();
  }

  /** When a session's newest item began, or 0. */
  latestTime(session: string): number {
    const sql = 'SELECT seq, at FROM items WHERE seq = (SELECT max(seq) FROM items WHERE session = ?)';
    return this.db.rows(Place, sql, session)[0]?.at ?? 0;
  }

  running(): Item[] {
    return this.db
      .readableRows(ItemRowIfReadable, `${SELECT_WHOLE} WHERE running = 1`)
      .flatMap((item) => item ?? []);
  }
}
