import { closest, distance } from 'fastest-levenshtein';

/** The next step after an unknown name: the likely one if there is one, else all of them. */
export function suggest(typed: string, known: readonly string[]): string {
  const meant = nearest(typed, known);
  return meant ? `Did you mean "${meant}"?` : `Use one of: ${known.join(', ')}.`;
}

/** The name that was probably meant, if any is near. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  const found = closest(typed.toLowerCase(), known);
  const isNear = found !== undefined && distance(typed.toLowerCase(), found) <= Math.max(2, typed.length / 3);
  return isNear ? found : undefined;
}
