/** Operating system commands: the sequences behind titles, notifications and the clipboard. */

import { abilitiesOf } from './modes.ts';

/** Ends with ST rather than BEL, which a terminal that does not know the command would ring. */
export function operatingSystemCommand(body: string): string {
  return `\x1b]${body}\x1b\\`;
}

/** tmux drops a sequence that it does not know, unless it is wrapped. Null outside tmux. */
export function throughTmux(sequence: string, environment: NodeJS.ProcessEnv): string | null {
  // GNU screen sets the same TERM, and would print the wrapping.
  const isInTmux = abilitiesOf(environment).tmux && (environment.TMUX || !environment.STY);
  return isInTmux ? `\x1bPtmux;${sequence.replaceAll('\x1b', '\x1b\x1b')}\x1b\\` : null;
}

/** The first `limit` bytes of a text's UTF-8, ending on a whole character. */
export function firstBytes(text: string, limit: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(limit)).read);
}
