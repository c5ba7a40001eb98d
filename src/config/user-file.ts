/** Reading a file that a person wrote, with every fault given by file, line and cause. */
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { LIMITS } from '../model/limits.ts';
import { describeError, Problem } from '../model/problem.ts';
import { encodingOf } from '../system/files.ts';
import { lineOf } from './key-lines.ts';
import { jsonValue, TOO_DEEP, tomlValue, tooDeepAt, type UserFile } from './syntax.ts';

export function readUserFile(path: string, mostBytes: number = LIMITS.userFileBytes): UserFile {
  const bytes = readBytes(path, mostBytes);
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding).decode(bytes);
  const isSound = !text.includes('\0') && (encoding === 'utf-8' ? isUtf8(bytes) : !text.includes('\ufffd'));
  if (isSound) return { path, text };
  const line = text.split('\n').findIndex((each) => each.includes('\ufffd') || each.includes('\0')) + 1;
  throw new Problem('failed', `${path}:${line}: this is not UTF-8 text. Save the file as UTF-8.`);
}

function readBytes(path: string, mostBytes: number): Buffer {
  try {
    const stat = statSync(path);
    if (!stat.isFile()) throw new Error('it is not a regular file');
    if (stat.size <= mostBytes) return readFileSync(path);
  } catch (error) {
    throw new Problem('failed', `Cannot read ${path} (${describeError(error)}). Fix it, or move it away.`);
  }
  const most = mostBytes < 2 ** 20 ? `${mostBytes / 2 ** 10} KiB` : `${mostBytes / 2 ** 20} MiB`;
  throw new Problem(
    'failed',
    `Cannot read ${path} (it is larger than ${most}). Check that it is the right file, and shorten it.`,
  );
}

export function parseToml<T>(file: UserFile, schema: z.ZodType<T>): T {
  return check(file, schema, tomlValue(file));
}

export function parseJson<T>(file: UserFile, schema: z.ZodType<T>): T {
  return check(file, schema, jsonValue(file));
}

export function parseTomlOrJson<T>(file: UserFile, schema: z.ZodType<T>): T {
  const isJson = /\.jsonc?$/i.test(file.path) || file.text.trimStart().startsWith('{');
  return isJson ? parseJson(file, schema) : parseToml(file, schema);
}

function check<T>(file: UserFile, schema: z.ZodType<T>, value: unknown): T {
  const deep = tooDeepAt(value);
  if (deep) throw faultAt(file, deep.slice(0, 2), TOO_DEEP);
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  // A misspelt key is also a missing one, and its suggestion helps more.
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  throw faultAt(file, [...(issue?.path ?? []), ...unknownKey(issue)].map(String), issue?.message ?? '');
}

export function faultAt(file: UserFile, keys: string[], cause: string): Problem {
  const place = keys.join('.').replace(/\.(\d+)\b/g, (_, index) => `[${Number(index) + 1}]`);
  const sentence = cause.replace(/^Invalid \w+: /, '').replace(/(?<![.?])$/, '.');
  return new Problem('failed', `${placeOf(file, keys)}: ${place && `${place}: `}${sentence}`);
}

/** `path:line`, as far as the line can be found. */
export function placeOf({ path, text }: UserFile, keys: string[]): string {
  const line = lineOf(text, keys);
  return line ? `${path}:${line}` : path;
}

function unknownKey(issue: z.core.$ZodIssue | undefined): string[] {
  return issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
}
