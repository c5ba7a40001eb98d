import { hostOf, unqualified } from '../model/host.ts';
import type { Overview, SessionRecord } from '../model/overview.ts';
import { Problem } from '../model/problem.ts';

const NAMED_IN_ERROR = 5;

/** By id, by name, or by the unique beginning of an id. */
export function findSession({ records }: Overview, typed: string): SessionRecord {
  const exact =
    records.find(({ session }) => spellings(session.id, session.id).includes(typed)) ??
    records.find(({ session }) => session.name === typed);
  if (exact) return exact;
  const [named, other] = records.filter(({ session }) => spellings(session.id, session.name).includes(typed));
  if (named && other) {
    const names = `${named.session.name} and ${other.session.name}`;
    throw new Problem('failed', `"${typed}" is ambiguous: there are ${names}. Name the host too.`);
  }
  if (named) return named;
  const found = byPrefix(records, typed, 'session', ({ session }) => session.id);
  if (!found) throw new Problem('not-found', `There is no session "${typed}". \`reeve ls\` lists them.`);
  const namesake = records.find((record) => record !== found && record.session.name.startsWith(typed));
  if (!namesake) return found;
  const cause = `"${typed}" is ambiguous: it begins the id ${found.session.id} and the name ${namesake.session.name}.`;
  throw new Problem('failed', `${cause} Type more of it.`);
}

/** With `--host`, the host's name may be left out. */
function spellings(id: string, text: string): string[] {
  return [text, unqualified(hostOf(id), text)];
}

export function byPrefix<T>(
  list: T[],
  prefix: string,
  noun: string,
  idOf: (entry: T) => string,
): T | undefined {
  const matches = /^([\w.-]+:)?$/.test(prefix)
    ? []
    : list.filter((entry) => spellings(idOf(entry), idOf(entry)).some((id) => id.startsWith(prefix)));
  if (matches.length <= 1) return matches[0];
  const ids = matches.slice(0, NAMED_IN_ERROR).map(idOf).join(', ');
  throw new Problem(
    'failed',
    `"${prefix}" is ambiguous: it begins ${matches.length} ${noun} ids (${ids}). Type more of it.`,
  );
}
