/** A tool's arguments and results as `name: value` text. Not yet cleaned. */
import { shortPath } from './format.ts';
import { ELISION } from './item.ts';

const INDENT = '  ';
const DEEPEST = 40;
const GIST_LENGTH = 400;
const LONG_NUMBER = /[:,[]\s*(-?\d{16,})/g;
const PLAIN_NAME = /^[\p{L}\p{N}_$@./-]+$/u;
/** Without quotes it would pass for another value, or its ends could not be seen. */
const NEEDS_QUOTES = /^(?:|true|false|null|-?\d[\d.e+-]*|\[\]|\{\}|\|)$|^[\s"]|[^\S\n]$/;

/** Every name and value is kept, and no text can pass for a name. Anything but a JSON object or list stays as it is. */
export function readableJson(text: string): string {
  const value = parse(text);
  if (value) return Object.keys(value).length === 0 ? '' : linesOf(value, 0).join('\n');
  return text.startsWith('{\n') && text.includes(ELISION) ? withoutSyntax(text) : text;
}

/** The start of the same on one line, with paths relative to `cwd`. */
export function jsonGist(text: string, cwd: string): string {
  const value = parse(text);
  return (value ? gistOf(value, cwd, 0) : readableJson(text)).slice(0, GIST_LENGTH);
}

function parse(text: string): object | null {
  if (!/^\s*[{[]/.test(text)) return null;
  // Parsing would round a long id.
  for (const [, digits] of text.matchAll(LONG_NUMBER)) if (String(Number(digits)) !== digits) return null;
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' ? value : null;
  } catch {
    return null;
  }
}

function hasParts(value: unknown, depth: number): value is object {
  return typeof value === 'object' && value !== null && depth < DEEPEST && Object.keys(value).length > 0;
}

function linesOf(parent: object, depth: number): string[] {
  const isList = Array.isArray(parent);
  return Object.entries(parent).flatMap(([name, value]: [string, unknown]) => {
    const label = isList ? '-' : `${PLAIN_NAME.test(name) ? name : JSON.stringify(name)}:`;
    const indented = (lines: string[]) => lines.map((line) => INDENT + line);
    if (hasParts(value, depth)) {
      const lines = linesOf(value, depth + 1);
      return isList ? [`- ${lines[0]}`, ...indented(lines.slice(1))] : [label, ...indented(lines)];
    }
    if (typeof value === 'string' && value.includes('\n'))
      return [label, ...indented(value.split('\n').map((line) => `│ ${line}`))];
    const isBare =
      typeof value === 'string' && !NEEDS_QUOTES.test(value) && !(isList && value.includes(': '));
    return `${label} ${isBare ? value : JSON.stringify(value)}`;
  });
}

function gistOf(value: unknown, cwd: string, depth: number): string {
  if (typeof value === 'string') return shortPath(value.slice(0, GIST_LENGTH), { cwd });
  if (!hasParts(value, depth)) return typeof value === 'object' ? '' : String(value);
  return Object.entries(value)
    .flatMap(([name, part]) => {
      const gist = gistOf(part, cwd, depth + 1);
      if (gist === '') return [];
      return Array.isArray(value) ? gist : `${name}: ${gist}`;
    })
    .join(', ');
}

/** JSON without its middle does not parse, but adapters write it with one value to a line. */
function withoutSyntax(text: string): string {
  return text
    .split('\n')
    .filter((line) => !/^ *[[\]{}]+,?$/.test(line))
    .map((line) =>
      line
        .replace(/^ {2}( *)"([\w-]+)": ["[{]?/, '$1$2: ')
        .replace(/"?,?$/, '')
        .replace(/\\(["\\n])/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped)),
    )
    .join('\n');
}
