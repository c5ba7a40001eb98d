/** The named references that agents write. Any other is shown as it was written. */
const NAMED = new Map(
  Object.entries({
    amp: '&',
    apos: "'",
    copy: '©',
    gt: '>',
    hellip: '…',
    larr: '←',
    lt: '<',
    mdash: '—',
    nbsp: '\u00a0',
    ndash: '–',
    quot: '"',
    rarr: '→',
    times: '×',
  }),
);
const REFERENCE = /&(?:#(\d{1,7})|#x([\da-f]{1,6})|([a-z]{2,6}));/gi;

/** A reference can name any character, so foreign text must be cleaned again after this. */
export function decodeEntities(text: string): string {
  return text.replace(REFERENCE, (reference, decimal?: string, hex?: string, name?: string) => {
    if (name) return NAMED.get(name) ?? reference;
    const code = hex ? Number.parseInt(hex, 16) : Number(decimal);
    return code > 0x10ffff ? reference : String.fromCodePoint(code);
  });
}
