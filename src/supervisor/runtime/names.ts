import { basename } from 'node:path';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';

const FILLER = new Set(
  'a an the to of in on for and it is this that please can could you i we my our'.split(' '),
);
const DERIVED_LENGTH = 24;

export type TakenNames = ReadonlyMap<string, { archived?: boolean }>;

/** A name that the person chose, trimmed. */
export function checkName(typed: string, taken: TakenNames): string {
  const name = typed.trim();
  if (name === '' || name.length > LIMITS.nameLength || /\p{Cc}/u.test(name)) {
    throw new Problem('usage', `A name is one line of 1 to ${LIMITS.nameLength} characters. Choose another.`);
  }
  if (taken.get(name)?.archived) {
    const remedy = 'Choose another name, or rename or remove that one.';
    throw new Problem('conflict', `An archived session is named "${name}". ${remedy}`);
  }
  if (taken.has(name))
    throw new Problem('conflict', `A session is already named "${name}". Choose another name.`);
  return name;
}

/** A free name from the first words of the first message, or else from the directory. */
export function deriveName(text: string | undefined, cwd: string, taken: TakenNames): string {
  return freeName(slug(text ?? '') || slug(basename(cwd)) || 'session', taken);
}

export function freeName(wanted: string, taken: TakenNames): string {
  const stem = wanted.slice(0, LIMITS.nameLength - 5);
  let name = stem;
  for (let count = 2; taken.has(name); count += 1) name = `${stem}-${count}`;
  return name;
}

function slug(text: string): string {
  const words =
    text
      .slice(0, 200)
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const kept = words.filter((word) => !FILLER.has(word)).slice(0, 3);
  while (kept.length > 1 && kept.join('-').length > DERIVED_LENGTH) kept.pop();
  return [...kept.join('-')].slice(0, DERIVED_LENGTH).join('');
}

/** A task's id is plain ASCII, unlike a session's name. */
export function deriveTaskId(prompt: string, fallback: string): string {
  return deriveName(prompt.normalize('NFKD').replace(/[^\s -~]/g, ''), fallback, new Map());
}
