const NEEDS_NO_QUOTES = /^[\w@%+:,./-][\w@%+=:,./-]*$/;

/** A line that a shell reads as just these words. */
export function commandLineOf(words: string[]): string {
  return words.map((word) => (NEEDS_NO_QUOTES.test(word) ? word : quoted(word))).join(' ');
}

/** These words, as `/bin/sh` reads them back unchanged. */
export function quoted(...words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
}

/** The same for a login shell, which may be fish: that one heeds a backslash inside quotes. */
export function quotedForAnyShell(...words: string[]): string {
  return words.map((word) => `'${word.replace(/['\\]/g, "'\\$&'")}'`).join(' ');
}
