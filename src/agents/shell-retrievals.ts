/**
 * Recognises a command line that does nothing but read and search. Every program and option must be listed here.
 * Claude Code searches this way too, and Codex's `commandActions` are only its best guess at what a command does.
 */

import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Retrieval } from '../model/retrieval.ts';
import { readChain } from '../system/shell-chain.ts';
import { unwrapShell } from '../system/shell-wrapper.ts';

/** The options without a value, and those with one. Short ones stand together, before the first space. */
type Options = [flags: string, valued: string];

const MATCHING = 'line-number ignore-case fixed-strings word-regexp files-with-matches count only-matching';
const CONTEXT = 'context after-context before-context max-count';
const OPTIONS = new Map<string, Options>(
  Object.entries({
    cat: ['nbsAETv', ''],
    nl: ['', 'bwsv'],
    head: ['q', 'nc lines bytes'],
    tail: ['q', 'nc lines bytes'],
    sed: ['n', ''],
    ls: ['1aAdFhlprRSt all color', ''],
    grep: [
      `rRnNiIlLcoqsvwxhHEFPa recursive color ${MATCHING}`,
      `eABCm include exclude exclude-dir ${CONTEXT}`,
    ],
    rg: [
      `nNiIlcoqsSuUvwxHFPLa files hidden no-ignore no-heading heading smart-case multiline ${MATCHING}`,
      `eABCmMgtT glob iglob type color sort max-depth max-columns ${CONTEXT}`,
    ],
    wc: ['lwc', ''],
    sort: ['nruhV', 'kt'],
    uniq: ['c', ''],
    cut: ['', 'cdf'],
  } satisfies Record<string, Options>),
);
/** Any other script of sed's may write a file or run a program. */
const PRINTS_LINES = /^(?:(?:\d+|\$)(?:,(?:\+?\d+|\$))?p(?:; ?|$))+$/;
const FIND_VALUED = /^-(?:i?name|i?path|type|m(?:ax|in)depth)$/;
const FIND_PLAIN = /^(?:-(?:o|or|a|and|not|print|prune)|[!()])$/;

interface Call {
  program: string;
  operands: string[];
  /** Only of a search. */
  pattern?: string;
  listsFiles?: boolean;
  /** Without operands it searches the directory, even behind a pipe. */
  recurses?: boolean;
}

/** The field for a command's item, or nothing. `cwd` is where the command starts. */
export function shellRetrievals(commandLine: string, cwd: string): { retrievals?: Retrieval[] } {
  const retrievals: Retrieval[] = [];
  let directory = cwd;
  for (const { joiner, variables, words } of readChain(withPlainQuotes(unwrapShell(commandLine))) ?? []) {
    const [program = '', first = '', ...rest] = words;
    if (variables.length > 0) return {};
    if (words.length === 1 && (program === 'true' || program === 'pwd')) continue;
    if (joiner === '||') return {};
    if (program === 'cd' && joiner !== '|' && /^[^-]/.test(first) && rest.length === 0) {
      directory = resolve(directory, first);
      continue;
    }
    const call = program === 'find' ? readFind(words.slice(1)) : readCall(program, words.slice(1));
    if (!call) return {};
    const onlyFilters = joiner === '|' && call.operands.length === 0 && !call.listsFiles && !call.recurses;
    if (onlyFilters) continue;
    const retrieval = toRetrieval(call, directory);
    if (!retrieval) return {};
    retrievals.push(retrieval);
  }
  return retrievals.length > 0 ? { retrievals } : {};
}

/** Patterns are often written as `"a\|b"`, which means the same in single quotes, the only ones in which a chain takes it. */
function withPlainQuotes(commandLine: string): string {
  return commandLine.replace(/'[^']*'|\\.|"(?:[^"\\]|\\.)*"/gs, (part) =>
    /^"(?:[^"'$`\\!]|\\[\w|.()[\]{}+*?<>/-])*"$/.test(part) ? `'${part.slice(1, -1)}'` : part,
  );
}

function toRetrieval({ program, operands, pattern, listsFiles }: Call, directory: string): Retrieval | null {
  const targets = (operands.length > 0 ? operands : ['.']).map((path) => resolve(directory, path));
  if (pattern !== undefined) return { type: 'search', targets, query: pattern };
  if (listsFiles) return { type: 'list', targets };
  const printsFiles = ['cat', 'nl', 'head', 'tail', 'sed'].includes(program);
  return printsFiles && operands.length > 0 ? { type: 'read', targets } : null;
}

function readCall(program: string, words: string[]): Call | null {
  const options = OPTIONS.get(program);
  const counts = program === 'head' || program === 'tail';
  const args = counts ? words.map((word) => word.replace(/^-(?=\d+$)/, '-n')) : words;
  const parsed = options && parseOptions(args, options);
  if (!parsed || parsed.positionals.includes('-')) return null;
  const { values, positionals: operands } = parsed;
  const [first, ...others] = operands;
  if (program === 'sed')
    return values.n && PRINTS_LINES.test(first ?? '') ? { program, operands: others } : null;
  if (program === 'ls' || values.files) return { program, operands, listsFiles: true };
  if (program !== 'grep' && program !== 'rg') return { program, operands };
  const recurses = Boolean(values.r || values.R || values.recursive);
  if (Array.isArray(values.e)) return { program, operands, recurses, pattern: values.e.join('|') };
  return first === undefined ? null : { program, operands: others, recurses, pattern: first };
}

function parseOptions(args: string[], [flags, valued]: Options) {
  const entries = (names: string, type: 'boolean' | 'string') => {
    const [short = '', ...long] = names.split(' ');
    return [...short, ...long].map((name) => [name, { type, multiple: true }] as const);
  };
  const options = Object.fromEntries([...entries(flags, 'boolean'), ...entries(valued, 'string')]);
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch {
    return null;
  }
}

function readFind(words: string[]): Call | null {
  const start = words.findIndex((word) => /^[-!(]/.test(word));
  const operands = start < 0 ? words : words.slice(0, start);
  const names: string[] = [];
  for (let index = operands.length; index < words.length; index += 1) {
    const word = words[index] ?? '';
    if (word.endsWith('name')) names.push(words[index + 1] ?? '');
    if (FIND_VALUED.test(word)) index += 1;
    else if (!FIND_PLAIN.test(word)) return null;
  }
  const seeksNames = names.length > 0 && !words.some((word) => ['!', '-not', '-prune'].includes(word));
  return { program: 'find', operands, listsFiles: true, ...(seeksNames && { pattern: names.join('|') }) };
}
