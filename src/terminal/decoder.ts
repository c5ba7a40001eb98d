import { StringDecoder } from 'node:string_decoder';
import type { Input, Key } from './input.ts';
import { type Layouts, layoutsOf, usKeyOf } from './layouts.ts';
import { PasteBuffer } from './paste.ts';
import { ESC, ESCAPE_KEY, isStringReply, type Reply, readToken } from './sequences.ts';

export type Decoded = Input | Reply;

/** How long a lone ESC waits for the rest of a sequence before it counts as the Esc key. */
export const ESCAPE_WAIT_MS = 100;
/** The wait wherever it holds up no ordinary key. */
const LONG_WAIT_MS = 1000;
const SEQUENCE_LIMIT = 4096;

/** What is left of a sequence whose ESC came too long ago. Narrow, because a person may type `[` after Esc. */
const TAIL = /^(?:\[(?:[A-DFHIOZ]|[<?>]?[\d;:]+\$?[A-DFHMP-Scmnuy~])|O[A-DFHP-S]|\]\d+;)/;
const TAIL_START = /^(?:\[[<?>]?[\d;:]*\$?|O|\]\d*)$/;

/** Turns a terminal's bytes into inputs, however a link has split or merged them. It owns no timer. */
export class Decoder {
  private readonly utf8 = new StringDecoder('utf8');
  /** The start of a sequence whose end has not come yet. */
  private pending = '';
  private arrivedAt = 0;
  private paste: PasteBuffer | null = null;
  /** The last thing read was an ESC that we took for the Esc key, perhaps wrongly. */
  private afterEscape = false;
  /** The terminal sends Esc as a sequence, so there is no hurry about a lone ESC. */
  private isKitty = false;

  constructor(private readonly layouts = layoutsOf({})) {}

  /** When to call `expire`, if no bytes come first. An open CSI or paste waits without limit. */
  get deadline(): number | null {
    if (this.pending === '') return null;
    if (this.pending === ESC) return this.arrivedAt + (this.isKitty ? LONG_WAIT_MS : ESCAPE_WAIT_MS);
    const mayBeTyped = this.afterEscape && this.pending.length === 1;
    return mayBeTyped || isStringReply(this.pending) ? this.arrivedAt + LONG_WAIT_MS : null;
  }

  feed(bytes: Uint8Array, now: number): Decoded[] {
    const text = this.utf8.write(bytes);
    const decoded: Decoded[] = [];
    if (this.paste && now - this.arrivedAt >= LONG_WAIT_MS && isCtrlC(text)) {
      // The way out of a paste whose end marker was lost.
      decoded.push(this.paste.finish(now));
      this.paste = null;
      return decoded;
    }
    if (this.pending === ESC && text !== '' && !continuesSequence(text)) {
      // Alt+key is written in one piece, so these were two keys.
      decoded.push({ ...ESCAPE_KEY, at: this.arrivedAt });
      this.pending = '';
    }
    this.arrivedAt = now;
    this.read(this.pending + text, decoded);
    return decoded;
  }

  expire(now: number): Decoded[] {
    const { deadline, pending } = this;
    if (deadline === null || now < deadline) return [];
    const decoded: Decoded[] = [];
    this.pending = '';
    this.afterEscape = pending === ESC;
    if (pending === ESC) decoded.push({ ...ESCAPE_KEY, at: this.arrivedAt });
    else if (pending[0] !== ESC) this.read(pending, decoded);
    return decoded;
  }

  private read(text: string, decoded: Decoded[]): void {
    const at = this.arrivedAt;
    let rest = text;
    let isLate = false;
    if (this.afterEscape) {
      this.pending = rest;
      if (rest === '' || (rest.length < SEQUENCE_LIMIT && TAIL_START.test(rest))) return;
      this.afterEscape = false;
      isLate = TAIL.test(rest);
      if (isLate) rest = ESC + rest;
    }
    while (rest !== '') {
      if (this.paste) {
        const following = this.paste.add(rest);
        rest = following ?? '';
        if (following === null) break;
        decoded.push(this.paste.finish(at));
        this.paste = null;
        continue;
      }
      const token = readToken(rest);
      if (!token) break;
      const { meaning, length } = token;
      rest = rest.slice(length);
      // The Esc that went before has moved the focus, so a late key would land in the wrong place.
      const isMisplaced = isLate && (meaning?.type === 'key' || meaning?.type === 'mouse');
      isLate = false;
      if (!meaning || isMisplaced) continue;
      if (meaning.type === 'paste-start') this.paste = new PasteBuffer();
      else if (meaning.type === 'key') decoded.push(withBase({ ...meaning, at }, this.layouts));
      else decoded.push(meaning.type === 'reply' ? meaning : { ...meaning, at });
      if (meaning.type === 'reply' && meaning.to === 'kitty') this.isKitty = true;
    }
    // Of an overlong sequence, enough is kept to recognise its end.
    this.pending = rest.length > SEQUENCE_LIMIT ? rest.slice(0, 64) + rest.slice(-1) : rest;
  }
}

/** Where the terminal has not named the key under the finger, the common layouts may. */
function withBase(key: Key, layouts: Layouts): Key {
  const [, modifiers = '', character = ''] = /^((?:[a-z]+\+)*)(.)$/u.exec(key.base ?? key.name) ?? [];
  const likely = usKeyOf(character, layouts.likely);
  const rival = usKeyOf(character, layouts.rival);
  return {
    ...key,
    ...(likely && { base: modifiers + likely }),
    ...(rival && rival !== likely && { rival: modifiers + rival }),
  };
}

function continuesSequence(text: string): boolean {
  return text[0] === '[' || text[0] === 'O' || isStringReply(ESC + text);
}

function isCtrlC(text: string): boolean {
  const token = readToken(text);
  return token?.length === text.length && token.meaning?.type === 'key' && token.meaning.name === 'ctrl+c';
}
