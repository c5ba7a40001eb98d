/** Operating system commands: the sequences behind titles, notifications and the clipboard. */

/** Ends with ST rather than BEL, which a terminal that does not know the command would ring. */
export function operatingSystemCommand(body: string): string {
  return `\x1b]${body}\x1b\\`;
}

/** The first `limit` bytes of a text's UTF-8, ending on a whole character. */
export function firstBytes(text: string, limit: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(limit)).read);
}
