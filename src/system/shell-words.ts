/** The forms of a word whose meaning is the same in every shell. Listing what is safe leaves the parser nothing to overlook. */

/**
 * Bare characters that no shell gives a meaning, quotes with nothing to expand, and escapes. zsh expands a leading
 * `=`, even behind empty quotes.
 */
export const PLAIN_WORD =
  /^(?!(?:''|"")*=)(?:[\p{L}\p{N}_@%+=:,./-]|(?<=[\p{L}\p{N}])~|'[^']*'|"[^"$`\\!]*"|\\[ -~])+$/u;

/** Not `&>`, which to dash ends the command, so that the next word is a program. */
export const HARMLESS_REDIRECTION = /^(?:2>&1|1?>&2|(?:[12]?>>?|<) ?\/dev\/null)$/;

/** It begins with a fixed character, so no file's name makes it an option, or else it is the value of one. */
const GLOB = /^(?:[\p{L}\p{N}_./][\p{L}\p{N}_@+,./*?-]*|--\w[\w-]*=[\w.*?-]*)$/u;

/** Nor can it climb: in some shells `.*` matches `..`, and zsh's `***` follows links. */
export function isTameGlob(text: string): boolean {
  const mayClimb = (segment: string) => /^\.[.*?]+$/.test(segment) || segment.includes('***');
  return GLOB.test(text) && /[*?]/.test(text) && !text.split('/').some(mayClimb);
}

const PRINTED = /^"\$\(printf '((?:[^'%\\]|\\n)*)'\)"$/;
const HERE_DOCUMENT = /^"\$\(cat << ?'(\w+)'\n(.*)\n\1\n[ \t]*\)"$/s;

/** The text of `"$(printf '…')"` or `"$(cat <<'EOF' … EOF)"`, if it is constant. `after` is the rest of the line. */
export function constantText(word: string, after: string): string | null {
  const text = PRINTED.exec(word)?.[1]?.replaceAll('\\n', '\n') ?? hereDocumentIn(word, after);
  // Shells mark their own quoting with control characters.
  return text === null || /^-|(?![\n\t])\p{Cc}/u.test(text) ? null : text.replace(/(?<!\n)\n+$/, '');
}

function hereDocumentIn(word: string, after: string): string | null {
  const [, delimiter, body] = HERE_DOCUMENT.exec(word) ?? [];
  if (delimiter === undefined || body === undefined) return null;
  // bash ends it at `EOF)` too, and may join two lines into that.
  if (`\n${body}`.includes(`\n${delimiter}`) || /\\$/m.test(body)) return null;
  // The bash of macOS looks for the closing bracket without regard to the document, so there must be no other to find.
  const pair = body.includes('#') ? /(?<!\\)\([^()'"`\\\n]*\)/g : /(?<!\\)\([^()'"`\\]*\)/g;
  return `${body.replace(pair, '_').replace(pair, '_')}${after}`.includes(')') ? null : body;
}
