/** From the text of a TOML or JSON file to its value, or to the line on which it goes wrong. */
import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { LIMITS } from '../model/limits.ts';
import { describeError, Problem } from '../model/problem.ts';

export interface UserFile {
  path: string;
  text: string;
}

export const TOO_DEEP = `this is nested more than ${LIMITS.nesting} levels deep. Flatten it.`;

export function tomlValue({ path, text }: UserFile): unknown {
  // The parser keeps the line ends of a multi-line string, and a shell would take the CR for part of a word.
  const source = text.replace(/\r\n?/g, '\n');
  // It also reads 30 February as a day in March. Month 99 it refuses, unless that is in a string or a comment.
  const exposed = source.replace(/\b\d{4}-\d\d-\d\d/g, (date) =>
    z.iso.date().safeParse(date).success ? date : date.replace(/-\d\d/, '-99'),
  );
  try {
    if (exposed !== source) parse(exposed, { maxDepth: LIMITS.nesting });
    return parse(source, { maxDepth: LIMITS.nesting });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause = ''] = error.message.replace('Invalid TOML document: ', '').split('\n');
    const sentence = cause.includes('nested')
      ? TOO_DEEP
      : `${cause.replace(/\.$/, '')}. ${adviceFor(source, error.line)}`;
    throw new Problem('failed', `${path}:${error.line}: ${sentence}`);
  }
}

export function jsonValue({ path, text }: UserFile): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = describeError(error).replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, '');
    const at = faultyPlace(text);
    const line = text.slice(0, at).split('\n').length;
    throw new Problem(
      'failed',
      `${path}:${line}: this is not valid JSON (${cause}). ${adviceFor(text, line, jsonAdvice(text, at, cause))}`,
    );
  }
}

/** What comes along when text is copied from a page or a chat, and is hard to see. */
const PASTED: [RegExp, string][] = [
  [/^\s*```/, 'Remove the ``` lines around the text.'],
  [/[\u00a0\u200b\u202f]/, 'That line has a no-break or invisible space. Type it again.'],
  [/[“”‘’]/, 'That line has curly quotes. Use straight ones.'],
];

function adviceFor(text: string, line: number, otherwise = 'Fix that line.'): string {
  const content = text.split('\n')[line - 1] ?? '';
  return PASTED.find(([sign]) => sign.test(content))?.[1] ?? otherwise;
}

/** For the usual slips, by what stands on either side of the fault. */
function jsonAdvice(text: string, at: number, cause: string): string | undefined {
  const [before, rest] = [text.slice(0, at).trimEnd(), text.slice(at)];
  if (text.trim() === '') return 'The file is empty. Fill it in, or remove it.';
  if (cause.includes('control character'))
    return 'Close the quotes, or write a line break as \\n and a tab as \\t.';
  if (cause.includes('escape')) return 'Write a backslash as \\\\.';
  if (mayGoOn(text)) return 'It ends too soon. Close every quote, [ and {.';
  if (/^(\/[/*]|#)/.test(rest)) return 'JSON has no comments. Remove this one.';
  if (before.endsWith(',') && /^[\]}]/.test(rest)) return `Remove the comma before the ${rest[0]}.`;
  if (cause.includes('after JSON'))
    return 'Remove what follows the end, or the bracket that closes too soon.';
  if (cause.includes("Expected ':'")) return 'Put a colon after the key.';
  if (cause.includes("Expected ','"))
    return /^[\]}]/.test(rest)
      ? `This ${rest[0]} does not match the bracket that is open. Close that one first.`
      : 'Put a comma after the value before, or write a quote inside text as \\".';
  if (/^['\w]/.test(rest))
    return 'Put keys and text in double quotes. Only numbers, true, false and null go without.';
  return undefined;
}

/** Not every message of JSON.parse has a position, so this looks for the shortest beginning that is wrong. */
function faultyPlace(text: string): number {
  let [sound, wrong] = [0, text.trimEnd().length];
  while (wrong - sound > 1) {
    const middle = (sound + wrong) >> 1;
    if (mayGoOn(text.slice(0, middle))) sound = middle;
    else wrong = middle;
  }
  return sound;
}

function mayGoOn(beginning: string): boolean {
  try {
    JSON.parse(beginning);
    return true;
  } catch (error) {
    const message = describeError(error);
    const [, position] = /at position (\d+)/.exec(message) ?? [];
    return message.startsWith('Unexpected end') || Number(position) >= beginning.length;
  }
}

/** The keys that lead to a value which is nested too deeply, if there is one. */
export function tooDeepAt(value: unknown, keys: string[] = []): string[] | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (keys.length >= LIMITS.nesting) return keys;
  for (const [key, part] of Object.entries(value)) {
    const found = tooDeepAt(part, [...keys, key]);
    if (found) return found;
  }
  return undefined;
}
