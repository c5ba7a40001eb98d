/** Reading a file that a person wrote, with every fault given by file, line and cause. */
import { readFileSync, statSync } from 'node:fs';
import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { LIMITS } from '../model/limits.ts';
import { describeError, Problem } from '../model/problem.ts';
import { suggest } from './nearest.ts';

export interface UserFile {
  path: string;
  text: string;
}

export function readUserFile(path: string): UserFile {
  try {
    const stat = statSync(path);
    if (!stat.isFile()) throw new Error('it is not a regular file');
    if (stat.size > LIMITS.userFileBytes)
      throw new Error(`it is larger than ${LIMITS.userFileBytes / 1024} KiB`);
    const bytes = readFileSync(path);
    const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
    return { path, text: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch (error) {
    throw new Problem('failed', `Cannot read ${path} (${describeError(error)}). Fix it, or move it away.`);
  }
}

export function parseToml<T>(file: UserFile, schema: z.ZodType<T>): T {
  let value: unknown;
  try {
    // The parser keeps the line ends of a multi-line string, and a shell would take the CR for part of a word.
    value = parse(file.text.replaceAll('\r\n', '\n'));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause] = error.message.replace('Invalid TOML document: ', '').split('\n');
    throw new Problem('failed', `${file.path}:${error.line}: ${cause}. Fix that line.`);
  }
  return check(file, schema, value);
}

export function parseJson<T>(file: UserFile, schema: z.ZodType<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(file.text);
  } catch (error) {
    const [, position] = /position (\d+)/.exec(describeError(error)) ?? [];
    const line = position ? `:${file.text.slice(0, Number(position)).split('\n').length}` : '';
    throw new Problem(
      'failed',
      `${file.path}${line}: this is not valid JSON (${describeError(error).split('\n')[0]}).`,
    );
  }
  return check(file, schema, value);
}

export function parseTomlOrJson<T>(file: UserFile, schema: z.ZodType<T>): T {
  const isJson = /\.jsonc?$/i.test(file.path) || file.text.trimStart().startsWith('{');
  return isJson ? parseJson(file, schema) : parseToml(file, schema);
}

function check<T>(file: UserFile, schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw faultAt(file, [...(issue?.path ?? []), ...unknownKey(issue)].map(String), issue?.message ?? '');
}

/** A table that takes only these keys, and suggests one for any other. */
export function table<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `there is no such key. ${suggest(issue.keys[0] ?? '', Object.keys(shape))}`
        : 'this must be a table, under a [heading].',
  });
}

export function faultAt(file: UserFile, keys: string[], cause: string): Problem {
  const line = lineOf(file.text, keys);
  const place = keys.join('.').replace(/\.(\d+)\b/g, (_, index) => `[${Number(index) + 1}]`);
  const sentence = cause.replace(/^Invalid \w+: /, '').replace(/(?<![.?])$/, '.');
  return new Problem('failed', `${file.path}${line ? `:${line}` : ''}: ${place && `${place}: `}${sentence}`);
}

function unknownKey(issue: z.core.$ZodIssue | undefined): string[] {
  return issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
}

/** The parsers keep no positions, so each key of the path is looked for below the one before it. */
function lineOf(text: string, keys: string[]): number | undefined {
  const lines = text.split('\n');
  const names = lines.map((line) => (line.split(/[=#:]/)[0] ?? '').split(/[^\w-]+/));
  let found: number | undefined;
  for (const key of keys.flatMap((part) => part.split('.'))) {
    const from = found ?? 0;
    const entries = lines.flatMap((line, index) =>
      index >= from && /^\s*(\[\[|\{)/.test(line) && (index > 0 || line.startsWith('[[')) ? [index] : [],
    );
    const index = /^\d+$/.test(key)
      ? entries[Number(key)]
      : names.findIndex((words, line) => line >= from && words.includes(key));
    if (index !== undefined && index >= 0) found = index;
  }
  return found === undefined ? undefined : found + 1;
}
