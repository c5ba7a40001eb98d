import type { Paste } from './input.ts';

const END = '\x1b[201~';
/** In characters. More than any message may hold, so that no paste that could be sent is cut. */
export const PASTE_LIMIT = 2 * 1024 * 1024;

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
    const text = this.text.replace(/\r\n?/g, '\n');
    if (!this.truncated) return { type: 'paste', text, at };
    return { type: 'paste', text: text.replace(/\p{Cs}$/u, ''), truncated: true, at };
  }
}
