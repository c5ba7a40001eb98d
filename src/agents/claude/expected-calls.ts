/**
 * The calls that need no question whatever a repository's settings make of them: those that the person's own
 * rules pass, and those that plainly only read in the session's directories.
 */
import { resolve } from 'node:path';
import type { Environment } from '../../system/environment.ts';
import { isAtOrInside, realPath } from '../../system/real-path.ts';
import { plainCommands } from '../../system/shell-syntax.ts';
import { type Call, commandOf, READING_TOOLS } from './formats/tools.ts';
import { pathOf, surelyMatches, surelyMatchesWords } from './rules.ts';

export interface Allowance {
  rules: string[];
  /** What may be read, with links resolved. */
  directories: string[];
  environment: Environment;
}

/** Programs that only read, each with the options that would make it write or run another. */
const READERS = new Map<string | undefined, RegExp | null>([
  ...[
    'cat',
    'cd',
    'cut',
    'diff',
    'echo',
    'grep',
    'head',
    'ls',
    'nl',
    'pwd',
    'stat',
    'tail',
    'tr',
    'true',
    'wc',
    'which',
  ].map((program) => [program, null] as const),
  ['find', /^-(exec|ok|delete|fprint|fls|files0)/],
  ['rg', /^(--(pre|hostname-bin|search-zip)|-\w*z)/],
  ['git', /^--(ou|ext|textc)/],
]);
const GIT_READS = ['status', 'diff', 'log', 'show', 'blame', 'rev-parse', 'ls-files'];
const MOST_MOVES = 3;
const DISCARDED_OUTPUT = /(?<!\\) (2>&1|2?>\s?\/dev\/null)(?=$|[ ;|&])/g;

export function isExpected(call: Call, { rules, directories, environment }: Allowance): boolean {
  if (call.input.dangerouslyDisableSandbox) return false;
  if (rules.some((rule) => surelyMatches(rule, call, environment))) return true;
  if (READING_TOOLS.has(call.tool)) return isWithin(pathOf(call), directories);
  return Boolean(
    chainOf(call, directories)?.every(
      ({ words, staysInside }) =>
        (staysInside && onlyReads(words)) || rules.some((rule) => surelyMatchesWords(rule, call.tool, words)),
    ),
  );
}

export function mayRedirect(call: Call): boolean {
  return lineOf(call).includes('>') && !plainChainOf(call);
}

export function mayNameOutside(call: Call, directories: string[]): boolean {
  return !chainOf(call, directories)?.every(({ staysInside }) => staysInside);
}

function lineOf(call: Call): string {
  return commandOf(call)?.replace(DISCARDED_OUTPUT, '') ?? '';
}

function plainChainOf(call: Call): string[][] | null {
  return call.tool === 'PowerShell' ? null : plainCommands(lineOf(call));
}

/** Null unless the call is a chain of plain commands. */
function chainOf(call: Call, directories: string[]): { words: string[]; staysInside: boolean }[] | null {
  const commands = plainChainOf(call);
  if (!commands || commands.filter(([program]) => program === 'cd').length > MOST_MOVES) return null;
  // A `cd` may fail, or stand in a pipe, so the shell may be at any of the places so far.
  const places = [call.cwd];
  return commands.map((words) => {
    const [program, ...args] = words;
    const namesInside = ['.', ...args].every((arg) =>
      places.every((place) => isWithin(named(arg, place), directories)),
    );
    if (program !== 'cd') return { words, staysInside: namesInside };
    places.push(...places.map((place) => resolve(place, args[0] ?? '/')));
    return { words, staysInside: namesInside && onlyReads(words) };
  });
}

function isWithin(path: string | null, directories: string[]): boolean {
  const real = path && realPath(path);
  return Boolean(real && directories.some((root) => isAtOrInside(real, root)));
}

/** The file that an argument would name, if it names one. Its `..` stay, as they may follow a link. */
function named(arg: string, place: string): string {
  const value = arg.replace(/^--[\w-]+=|^-\w+/, '');
  return value.startsWith('/') ? value : `${place}/${value}`;
}

function onlyReads([program, ...args]: string[]): boolean {
  const [first = '', second = ''] = args;
  if (program === 'sed')
    return first === '-n' && /^[\d,$]+p$/.test(second) && !args.slice(2).some((arg) => arg.startsWith('-'));
  if (program === 'cd') return args.length === 1 && !first.startsWith('-');
  if (!READERS.has(program) || (program === 'git' && !GIT_READS.includes(first))) return false;
  return !args.some((arg) => READERS.get(program)?.test(arg));
}
