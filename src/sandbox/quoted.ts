/** These words, as `/bin/sh` reads them back unchanged. */
export function quoted(...words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
}
