/** Reads, searches and fetches, and the words for them, which are the same for every agent. Not yet cleaned. */
import { z } from 'zod';
import { plural, shortPath } from './format.ts';

export const Retrieval = z.object({
  type: z.enum(['read', 'list', 'search', 'web-search', 'fetch']),
  /** Absolute paths, or addresses. A search of the web has none. */
  targets: z.array(z.string()),
  /** What a search looks for. */
  query: z.string().optional(),
});
export type Retrieval = z.infer<typeof Retrieval>;

/** What was only asked for, or did not succeed, is `intended`: nothing says "Fetched" of a denied fetch. */
export type Tense = 'intended' | 'running' | 'done';

const VERBS: Record<Retrieval['type'], Record<Tense, string>> = {
  read: { intended: 'read', running: 'reading', done: 'read' },
  list: { intended: 'list', running: 'listing', done: 'listed' },
  search: { intended: 'search', running: 'searching', done: 'searched' },
  'web-search': { intended: 'search the web', running: 'searching the web', done: 'searched the web' },
  fetch: { intended: 'fetch', running: 'fetching', done: 'fetched' },
};

/** `Read src/a.ts, searched "foo" in src`. */
export function describeRetrievals(retrievals: readonly Retrieval[], tense: Tense, cwd: string): string {
  return sentence(retrievals.map((each) => `${VERBS[each.type][tense]} ${objectOf(each, cwd)}`.trim()));
}

function objectOf({ type, targets, query }: Retrieval, cwd: string): string {
  const places = targets.map((target) => shortPath(target, { cwd }).replace(/^https?:\/\/(.+?)\/?$/, '$1'));
  const named = places.join(', ');
  if (type === 'web-search') return query ? `for "${query}"` : '';
  if (type === 'search') return `"${query ?? ''}"${named === '' || named === '.' ? '' : ` in ${named}`}`;
  return named === '.' ? 'this folder' : named;
}

/** `Read 4 files, searched twice`. A file that was read in several parts counts once. */
export function countRetrievals(retrievals: readonly Retrieval[]): string {
  return sentence(
    Retrieval.shape.type.options.flatMap((type) => {
      const own = retrievals.filter((each) => each.type === type);
      return own.length > 0 ? `${VERBS[type].done} ${amountOf(type, own)}` : [];
    }),
  );
}

function amountOf(type: Retrieval['type'], own: Retrieval[]): string {
  if (type === 'search' || type === 'web-search')
    return ['once', 'twice'][own.length - 1] ?? plural(own.length, 'time');
  const { size } = new Set(own.flatMap(({ targets }) => targets));
  return plural(size, { read: 'file', list: 'folder', fetch: 'page' }[type]);
}

function sentence(phrases: string[]): string {
  return phrases.join(', ').replace(/^./, (letter) => letter.toUpperCase());
}
