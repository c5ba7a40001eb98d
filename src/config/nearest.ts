import { closest, distance } from 'fastest-levenshtein';

/** The next step after an unknown name: the likely one if there is one, else all of them. */
export function suggest(typed: string, known: readonly string[]): string {
  const nearest = closest(typed.toLowerCase(), known);
  const isNear =
    nearest !== undefined && distance(typed.toLowerCase(), nearest) <= Math.max(2, typed.length / 3);
  return isNear ? `Did you mean "${nearest}"?` : `Use one of: ${known.join(', ')}.`;
}
