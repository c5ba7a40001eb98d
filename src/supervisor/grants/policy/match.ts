/** Whether an allow grant's words fit a request. Scope, expiry, uses and pins are the judge's concern. */
import { isAbsolute } from 'node:path';
import type { Cover, Grant } from '../../../model/grant.ts';
import { globMatcher } from '../../../system/globs.ts';
import { coversHost } from '../../../system/host-names.ts';
import { below, isInside } from '../../../system/real-path.ts';
import { plainCommands } from '../../../system/shell-syntax.ts';

/** One thing that a request asks for. A request passes only if each of its parts is covered. */
export type Part =
  /** A whole command line, and `why` it was not taken apart. `elsewhere` is where it may run, if not in the asker's directory. */
  | { type: 'text'; text: string; why?: string; elsewhere?: string }
  | {
      type: 'words';
      words: string[];
      /** From here on, the words may become any number of others. */
      firstGlob?: number;
      elsewhere?: string;
      /** It reads what the command before it prints. */
      isPiped: boolean;
      /** Whether a word, taken as a path, leads out of the working tree or to what is guarded in it. */
      isStray(word: string): boolean;
    }
  | { type: 'path'; path: string }
  | { type: 'tool'; tool: string }
  | { type: 'domain'; domain: string }
  | { type: 'question'; text: string };

type Matchable = Pick<Grant, 'cover' | 'dir'>;

const knownWords = new WeakMap<Cover, string[] | null>();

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
        words.length <= (part.firstGlob ?? words.length) &&
        startsWith(part.words, words) &&
        (cover.type === 'prefix' || words.length === part.words.length)
      );
    }
    case 'path': {
      if (cover.type !== 'edit') return false;
      const matches = globMatcher(cover.glob);
      return isAbsolute(cover.glob)
        ? matches(part.path)
        : isInside(part.path, dir) && matches(below(part.path, dir));
    }
    case 'tool':
      return cover.type === 'tool' && cover.tool === part.tool;
    case 'domain':
      return cover.type === 'domain' && coversHost(cover.domain, part.domain);
    case 'question':
      if (cover.type === 'pick') return cover.question === undefined || cover.question === part.text;
      return cover.type === 'answer' && cover.question === part.text;
  }
}

export function startsWith(words: string[], start: string[]): boolean {
  return start.every((word, index) => words[index] === word);
}
