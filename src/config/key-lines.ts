/** On which line of a TOML or JSON file a key stands. The parsers keep no positions. */
import { LIMITS } from '../model/limits.ts';

const TOKEN =
  /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#.*|[^\s"'#=:,.[\]{}]+|\r\n?|\n|\S/g;
const LINE_END = /\r\n?|\n/g;

/** Of the longest beginning of the path that is in the text, which must be one that parses. A key alone may be anywhere. */
export function lineOf(text: string, keys: string[]): number | undefined {
  const lines = new KeyLines(text).lines;
  for (let length = keys.length; length > 0; length -= 1) {
    const line = lines.get(keys.slice(0, length).join('.'));
    if (line) return line;
  }
  return [...lines].find(([path]) => path.endsWith(`.${keys.join('.')}`))?.[1];
}

class KeyLines {
  /** By path, as in `tasks.0.after`. */
  readonly lines = new Map<string, number>();
  private readonly tokens: { text: string; line: number }[] = [];
  /** How many tables each `[[heading]]` has had so far. */
  private readonly counts = new Map<string, number>();
  private at = 0;

  constructor(source: string) {
    let line = 1;
    for (const [text] of source.matchAll(TOKEN)) {
      if (!/^[#\r\n]/.test(text)) this.tokens.push({ text, line });
      line += text.match(LINE_END)?.length ?? 0;
    }
    if (this.next === '{') this.value([]);
    for (let table: string[] = []; this.next !== undefined; ) {
      if (this.take('[')) table = this.heading();
      else this.pair(table);
    }
  }

  private get next(): string | undefined {
    return this.tokens[this.at]?.text;
  }

  private take(text: string): boolean {
    const isThere = this.next === text;
    if (isThere) this.at += 1;
    return isThere;
  }

  private note(path: string[], line = this.tokens[this.at]?.line): void {
    if (line && path.length <= LIMITS.nesting && !this.lines.has(path.join('.')))
      this.lines.set(path.join('.'), line);
  }

  private heading(): string[] {
    const line = this.tokens[this.at]?.line;
    const isEntry = this.take('[');
    const path = this.key([]);
    if (isEntry) {
      const count = this.counts.get(path.join('.')) ?? 0;
      this.counts.set(path.join('.'), count + 1);
      path.push(String(count));
      this.note(path, line);
    }
    while (this.take(']'));
    return path;
  }

  private key(table: string[]): string[] {
    const path = [...table];
    do {
      const count = path.length <= LIMITS.nesting && this.counts.get(path.join('.'));
      if (count) path.push(String(count - 1));
      path.push((this.next ?? '').replace(/^["']|["']$/g, ''));
      this.note(path);
      this.at += 1;
    } while (this.take('.'));
    return path;
  }

  private pair(table: string[]): void {
    const path = this.key(table);
    this.at += 1;
    this.value(path);
  }

  private value(path: string[]): void {
    this.note(path);
    const { text, line } = this.tokens[this.at++] ?? {};
    const end = text === '{' ? '}' : text === '[' ? ']' : undefined;
    if (path.length > LIMITS.nesting) this.at = this.tokens.length;
    for (let index = 0; end && this.next !== undefined && !this.take(end); index += 1) {
      if (end === '}') this.pair(path);
      else this.value([...path, String(index)]);
      this.take(',');
    }
    // A number or a time is several tokens.
    while (!end && this.next && this.tokens[this.at]?.line === line && !',]}'.includes(this.next))
      this.at += 1;
  }
}
