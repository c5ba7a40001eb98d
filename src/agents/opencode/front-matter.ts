/** The Markdown files that define OpenCode's agents and commands. Their heads are YAML, of which this reads nested tables. */
import { parseJson } from '../../system/json.ts';
import { parseConfig, type Table } from './tables.ts';

const ENTRY = /^("(?:\\.|[^"\\])*"|'(?:''|[^'])*'|[^\s"'[{&?|>-].*?)\s*:(?:\s+(.*))?$/;

const TOKEN = /"(?:\\.|[^"\\])*"|'(?:''|[^'])*'|[^\s{}:,][^{}:,]*/g;

/** These must be read whole. Any other field is left out if it is more than a table or a scalar. */
const ESSENTIAL = ['permission', 'tools', 'disable', 'name', '<<'];

/** Null if an essential field has anything else, such as an anchor. */
export function readFrontMatter(text: string): { fields: Table; body: string } | null {
  const [, head, body = ''] = /^\uFEFF?---\r?\n(.*?)^---[ \t]*(?:\r?\n|$)(.*)$/ms.exec(text) ?? [];
  if (head === undefined) return { fields: {}, body: text.trim() };
  const fields = readTable(head.split(/\r?\n/), (key) => ESSENTIAL.includes(key));
  return fields && { fields, body: body.trim() };
}

function readTable(lines: string[], isEssential = (_key: string) => true): Table | null {
  const entries: [string, unknown][] = [];
  const rest = [...lines];
  for (let line = rest.shift(); line !== undefined; line = rest.shift()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const end = rest.findIndex((next) => next.search(/[^\s]/) >= 0 && depthOf(next) <= depthOf(line));
    const below = rest.splice(0, end < 0 ? rest.length : end);
    const [, key, written = ''] = ENTRY.exec(line.trim()) ?? [];
    const value = readValue(written, below);
    if (key === undefined) return null;
    const name = String(readScalar(key));
    if (value !== null && name !== '<<') entries.push([name, value]);
    else if (isEssential(name)) return null;
  }
  return Object.fromEntries(entries);
}

function readValue(written: string, below: string[]): unknown {
  if (/^(#|$)/.test(written)) return readTable(below);
  const more = below.map((line) => line.trim());
  if (/^[|>][+-]?$/.test(written)) return more.join(written.startsWith('|') ? '\n' : ' ').trim();
  const whole = [written, ...more.filter((line) => !line.startsWith('#'))].join(' ').trim();
  return whole.startsWith('{') ? readBraces(whole) : readScalar(whole);
}

function readBraces(written: string): Table | null {
  // What is left as it was written makes it invalid JSON.
  return parseConfig(
    written.replace(TOKEN, (token) => {
      const value = readScalar(token.trim());
      return value === null ? token : JSON.stringify(value);
    }),
  );
}

function readScalar(written: string): unknown {
  const quoted = /^("(?:\\.|[^"\\])*"|'(?:''|[^'])*')\s*(?:#.*)?$/.exec(written)?.[1];
  if (quoted)
    return quoted[0] === '"' ? (parseJson(quoted) ?? null) : quoted.slice(1, -1).replaceAll("''", "'");
  if (/^["'[{&*!]/.test(written)) return null;
  const plain = written.replace(/\s+#.*$/, '');
  return /^(true|false|-?\d+(\.\d+)?)$/i.test(plain) ? (parseJson(plain.toLowerCase()) ?? plain) : plain;
}

/** A comment belongs to whatever is around it. */
function depthOf(line: string): number {
  return /^\s*#/.test(line) ? Number.POSITIVE_INFINITY : line.search(/\S/);
}
