/** Whether a grant's words fit a request. Scope, expiry, uses and pins are the judge's concern. */
import { basename, isAbsolute, relative } from 'node:path';
import picomatch from 'picomatch';
import type { Cover, Grant } from '../model/grant.ts';
import type { RequestContent } from '../model/request.ts';
import { isInside } from '../system/real-path.ts';
import { isLauncher } from './programs.ts';
import { looseWords, plainCommands } from './shell.ts';

/** One thing that a request asks for. A request passes only if each of its parts is covered. */
export type Part =
  /** A whole command line that is more than a chain of plain commands. */
  | { type: 'text'; text: string }
  | { type: 'words'; words: string[] }
  | { type: 'path'; path: string }
  | { type: 'tool'; tool: string }
  | { type: 'question'; text: string };

type Matchable = Pick<Grant, 'cover' | 'dir'>;

const knownWords = new WeakMap<Cover, string[] | null>();
const knownGlobs = new WeakMap<Cover, picomatch.Matcher>();

/** The words of a grant that is one plain command. */
export function wordsOf(cover: Cover): string[] | null {
  if (cover.type !== 'command' && cover.type !== 'prefix') return null;
  if (!knownWords.has(cover)) {
    const [only = null, ...others] = plainCommands(cover.command) ?? [];
    knownWords.set(cover, others.length === 0 ? only : null);
  }
  return knownWords.get(cover) ?? null;
}

export function covers({ cover, dir }: Matchable, part: Part): boolean {
  switch (part.type) {
    case 'text':
      return cover.type === 'command' && cover.command === part.text;
    case 'words': {
      const words = wordsOf(cover);
      return (
        words !== null &&
        startsWith(part.words, words) &&
        (cover.type === 'prefix' || words.length === part.words.length)
      );
    }
    case 'path': {
      if (cover.type !== 'edit') return false;
      const matches =
        knownGlobs.get(cover) ?? picomatch(cover.glob, { dot: true, nonegate: true, noextglob: true });
      knownGlobs.set(cover, matches);
      return isAbsolute(cover.glob)
        ? matches(part.path)
        : isInside(part.path, dir) && matches(relative(dir, part.path));
    }
    case 'tool':
      return cover.type === 'tool' && cover.tool === part.tool;
    case 'question':
      if (cover.type === 'pick') return cover.question === undefined || cover.question === part.text;
      return cover.type === 'answer' && cover.question === part.text;
  }
}

/** A deny grant errs the other way: one part is enough, also behind a launcher or inside what does not parse. */
export function forbids(grant: Matchable, content: RequestContent, parts: Part[]): boolean {
  if (parts.some((part) => covers(grant, part))) return true;
  if (content.kind !== 'command') return false;
  if (covers(grant, { type: 'text', text: content.command })) return true;
  const [program, ...args] = wordsOf(grant.cover) ?? [];
  if (program === undefined) return false;
  return parts.some((part) => {
    const isDirect = part.type === 'words' && !isLauncher(part.words);
    const words = isDirect
      ? part.words
      : looseWords(part.type === 'words' ? part.words.join(' ') : content.command);
    const fitsAt = (start: number) =>
      basename(words[start] ?? '') === basename(program) &&
      startsWith(words.slice(start + 1, start + 1 + args.length), args) &&
      (grant.cover.type === 'prefix' || !isDirect || words.length === args.length + 1);
    return isDirect ? fitsAt(0) : words.some((_, start) => fitsAt(start));
  });
}

function startsWith(words: string[], start: string[]): boolean {
  return start.every((word, index) => words[index] === word);
}
