/** The Markdown files that define OpenCode's agents and commands. Their heads are YAML. */
import { parse } from 'yaml';
import { parseConfig, type Table } from './tables.ts';

export interface Markdown {
  head: string;
  /** Null if the head is no table of YAML. */
  fields: Table | null;
  body: string;
}

export function readFrontMatter(text: string): Markdown {
  const [, head = '', body = text] =
    /^\uFEFF?---[ \t]*\r?\n(.*?)(?<=\n)---[ \t]*(?:\r?\n|$)(.*)$/s.exec(text) ?? [];
  return { head, fields: readTable(head) ?? readTable(withColonsAsText(head)), body: body.trim() };
}

function readTable(head: string): Table | null {
  try {
    const value: unknown = parse(head, { merge: true, logLevel: 'error' });
    // By way of JSON, which refuses an alias that contains itself. A key without a value says nothing.
    return parseConfig(JSON.stringify(value ?? {}, (_, inner: unknown) => inner ?? undefined));
  } catch {
    return null;
  }
}

/** OpenCode also takes `description: Reviews: all of it`, which YAML does not. */
function withColonsAsText(head: string): string {
  return head.replace(/^(\w+)[ \t]*:[ \t]+([^\s"'{&].*:.*)$/gm, '$1: |-\n  $2');
}
