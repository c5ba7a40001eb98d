import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

/** A line in the file is a promise, and stays. `PROMISE_MORE=1` adds the new ones, and never removes one. */
export function expectPromised(name: string, present: Iterable<string>): void {
  const path = join(import.meta.dirname, name);
  const lines = new Set(present);
  const promised = linesOf(name);
  if (process.env.PROMISE_MORE)
    writeFileSync(path, `${[...new Set([...promised, ...lines])].sort().join('\n')}\n`);
  expect(existsSync(path)).toBe(true);
  expect(promised.filter((line) => !lines.has(line))).toEqual([]);
}

/** For a list that is the same in every run, so that nothing new can be left out of it. */
export function expectAllPromised(name: string, present: string[]): void {
  expectPromised(name, present);
  const promised = new Set(linesOf(name));
  const advice = `Pin what is new with \`PROMISE_MORE=1 npm run test:fast -- test/compatibility\``;
  expect(
    present.filter((line) => !promised.has(line)),
    advice,
  ).toEqual([]);
}

function linesOf(name: string): string[] {
  const path = join(import.meta.dirname, name);
  return existsSync(path) ? readFileSync(path, 'utf8').trimEnd().split('\n') : [];
}

/** The path of every field in a JSON value. */
export function fieldsOf(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return [`${path}[]`, ...value.flatMap((each) => fieldsOf(each, `${path}[]`))];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => [
    `${path}.${key}`,
    ...fieldsOf(part, `${path}.${key}`),
  ]);
}
