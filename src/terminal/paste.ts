import type { Paste } from './input.ts';
import { csiKey } from './key-codes.ts';

const END = '\x1b[201~';
/** In characters. More than any message may hold, so that no paste that could be sent is cut. */
export const PASTE_LIMIT = 2 * 1024 * 1024;

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: reading them is this file's job
/** With extended keys, tmux takes a paste for typing, and passes its line breaks and tabs on as keys. */
export const ENCODED_KEY = /\x1b\[(?:(\d[\d:;]{0,40})u|(27;\d{1,3};\d{1,7})~)/g;
const CUT_IN_HALF = /(?:\p{Cs}|\x1b(?:\[[\d:;]{0,41})?)$/u;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: reading them is this file's job

const CONTROLS: Record<string, string> = { enter: '\r', tab: '\t', escape: '\x1b', backspace: '\x7f' };

/** Collects a bracketed paste, which may arrive in any number of pieces. */
export class PasteBuffer {
  private text = '';
  /** The last characters, which may be the start of the end marker. */
  private held = '';
  private truncated = false;

  /** Returns what follows the paste, or null while it goes on. */
  add(piece: string): string | null {
    const input = this.held + piece;
    const end = input.indexOf(END);
    const certain = end >= 0 ? end : Math.max(0, input.length - END.length + 1);
    const room = PASTE_LIMIT - this.text.length;
    this.truncated ||= certain > room;
    this.text += input.slice(0, Math.min(certain, room));
    this.held = end >= 0 ? '' : input.slice(certain);
    return end >= 0 ? input.slice(end + END.length) : null;
  }

  finish(at: number): Paste {
    this.add(END);
    const whole = this.truncated ? this.text.replace(CUT_IN_HALF, '') : this.text;
    const text = whole.replace(ENCODED_KEY, characterOf).replace(/\r\n?/g, '\n');
    return { type: 'paste', text, ...(this.truncated ? { truncated: true } : {}), at };
  }
}

/** What was pasted, before it was taken for a key. A sequence that stands for no character was pasted as it is. */
function characterOf(sequence: string, kitty: string | undefined, xterm = ''): string {
  const key = kitty === undefined ? csiKey(xterm, '~') : csiKey(kitty, 'u');
  if (!key) return sequence;
  const [, control] = /^ctrl\+(?:shift\+)?([a-z[\\\]^_])$/.exec(key.name) ?? [];
  if (control) return String.fromCharCode(control.charCodeAt(0) & 31);
  return key.text ?? CONTROLS[key.name.replace(/^.*\+/, '')] ?? sequence;
}
