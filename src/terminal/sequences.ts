import type { FocusReport, Key, Mouse } from './input.ts';
import { ALT, characterKey, csiKey, type Press, ss3Key } from './key-codes.ts';
import type { Multiplexer } from './terminal.ts';

/** The terminal's answer to one of our queries. */
export interface Reply {
  type: 'reply';
  /** A multiplexer's name is its answer to the question of what terminal this is. */
  to: 'status' | 'attributes' | 'kitty' | Multiplexer;
}

type Meaning =
  Omit<Key, 'at'> | Omit<Mouse, 'at'> | Omit<FocusReport, 'at'> | Reply | { type: 'paste-start' };

/** What the start of some input stands for, if anything, and how much of the input that takes. */
export interface Token {
  length: number;
  meaning: Meaning | null;
}

export const ESC = '\x1b';
export const ESCAPE_KEY = { type: 'key', name: 'escape', text: null } as const;

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: reading them is this file's job
/** An old-style mouse report; a function key of the Linux console; an rxvt key; any other CSI. */
const CSI = /^\x1b\[(?:M[^\x1b]{3}|(\[)([A-E])|(\d+)(\$)|(?!M|\[)([0-?]*[ -/]*)([@-~]))/;
const CSI_START = /^\x1b\[(?:M[^\x1b]{0,2}|\[|[0-?]*[ -/]*)/;
/** The ways in which OSC, DCS and APC replies begin. */
const STRING_START = /^\x1b(?:\](?:\d|$)|P(?:[\d>!]|$)|_(?:G|$))/;
const STRING = /^\x1b.[^\x00-\x1f]*(\x07|\x1b\\|\x1b$)?/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: reading them is this file's job

/**
 * A legacy terminal sends Alt+key as ESC and the key, which is also how a slow link delivers Esc and then
 * that key. The keys that edit text with Alt are read one way, and all others the other.
 */
const EDITS_WITH_ALT = new Set('bdf<>\r\x7f\b');

/** Reads the first key or sequence of `input`. Null means that it is not complete yet. */
export function readToken(input: string): Token | null {
  if (input[0] !== ESC) {
    const character = String.fromCodePoint(input.codePointAt(0) ?? 0);
    return keyToken(character.length, characterKey(character));
  }
  const next = input[1];
  if (next === undefined) return null;
  if (next === '[') return readCsi(input);
  if (next === 'O') return readSs3(input);
  if (isStringReply(input)) return readString(input);
  if (EDITS_WITH_ALT.has(next)) return keyToken(2, characterKey(next, ALT));
  return { length: 1, meaning: ESCAPE_KEY };
}

export function isStringReply(input: string): boolean {
  return STRING_START.test(input);
}

function readCsi(input: string): Token | null {
  const match = CSI.exec(input);
  if (!match) {
    const { length } = CSI_START.exec(input)?.[0] ?? '';
    return length === input.length ? null : { length, meaning: null };
  }
  const [parameters, final] = match.slice(1).filter((group) => group !== undefined);
  const meaning = parameters === undefined || final === undefined ? null : csiMeaning(parameters, final);
  return { length: match[0].length, meaning };
}

function csiMeaning(parameters: string, final: string): Meaning | null {
  const body = parameters + final;
  if (body === '200~') return { type: 'paste-start' };
  if (body === 'I' || body === 'O') return { type: 'focus', focused: body === 'I' };
  if (body === '0n') return { type: 'reply', to: 'status' };
  if (parameters[0] === '?' && final === 'c') return { type: 'reply', to: 'attributes' };
  if (parameters[0] === '?' && final === 'u') return { type: 'reply', to: 'kitty' };
  if (/^>8[34];/.test(parameters) && final === 'c')
    return { type: 'reply', to: parameters[2] === '3' ? 'screen' : 'tmux' };
  if (parameters[0] === '<') return final === 'M' ? mouse(parameters.slice(1)) : null;
  const press = csiKey(parameters, final);
  return press && { type: 'key', ...press };
}

const MOUSE_MODIFIERS = 4 | 8 | 16;
const MOUSE_ACTIONS: Record<number, Mouse['action']> = { 0: 'click', 64: 'wheel-up', 65: 'wheel-down' };

function mouse(parameters: string): Meaning | null {
  const [button = 0, column, row] = parameters.split(';').map(Number);
  const action = MOUSE_ACTIONS[button & ~MOUSE_MODIFIERS];
  return action && column && row ? { type: 'mouse', action, x: column - 1, y: row - 1 } : null;
}

function readSs3(input: string): Token | null {
  const final = input[2];
  if (final === undefined) return null;
  return final >= '@' && final <= '~' ? keyToken(3, ss3Key(final)) : { length: 2, meaning: null };
}

function readString(input: string): Token | null {
  const [whole = '', end] = STRING.exec(input) ?? [];
  const isOpen = whole.length === input.length && (end === undefined || end === ESC);
  return isOpen ? null : { length: whole.length, meaning: null };
}

function keyToken(length: number, press: Press | null): Token {
  return { length, meaning: press && { type: 'key', ...press } };
}
