/** Matching for deny grants, which errs the other way: towards a match. */
import { basename, isAbsolute, join, normalize } from 'node:path';
import { pathsOf } from '../../../model/file-change.ts';
import type { Cover, Grant } from '../../../model/grant.ts';
import type { RequestContent } from '../../../model/request.ts';
import { isAtOrUnderGlob, literalBase } from '../../../system/globs.ts';
import { touchesHost } from '../../../system/host-names.ts';
import { below, isAtOrInside, isInside } from '../../../system/real-path.ts';
import { globsOf, readChain } from '../../../system/shell-chain.ts';
import { looseCommands, looseWords, plainCommands } from '../../../system/shell-syntax.ts';
import type { Origin } from '../../step/surroundings.ts';
import { mayMatch } from './places.ts';
import { isLauncher } from './programs.ts';

export type Forbids = (grant: Pick<Grant, 'cover' | 'dir'>) => boolean;

/** Reads the request once, however many grants are then held against it. */
export function forbidding(content: RequestContent, origin: Origin): Forbids {
  switch (content.kind) {
    case 'command': {
      const calls = callsIn(content.command);
      const globs = new Set(readChain(content.command)?.flatMap(globsOf));
      const mayBe: MayBe = (arg, word) => arg === word || (globs.has(arg) && mayMatch(arg, word));
      return ({ cover }) => forbidsCommand(cover, content.command, calls, mayBe);
    }
    case 'edit': {
      const paths = pathsOf(content.files).flatMap((path) => [
        normalize(path),
        ...origin.inEveryCheckout(origin.realPath(path) ?? path),
      ]);
      return ({ cover, dir }) => cover.type === 'edit' && forbidsPaths(cover.glob, dir, paths, origin);
    }
    case 'tool':
      return ({ cover }) => cover.type === 'tool' && cover.tool === content.tool;
    case 'domain':
      return ({ cover }) => cover.type === 'domain' && touchesHost(cover.domain, content.domain);
    default:
      return () => false;
  }
}

/** For each program, every place where it may be called. Its arguments begin at `from`. */
type Calls = Map<string, { words: string[]; from: number }[]>;

/** A glob that an allow grant would let through may become any word that it matches. */
type MayBe = (arg: string, word: string) => boolean;

const RUNS_ANOTHER = new Set(['-exec', '-execdir', '-ok', '-okdir']);

function callsIn(commandLine: string): Calls {
  const calls: Calls = new Map();
  const plain = plainCommands(commandLine);
  const commands =
    plain?.map((words) => words.flatMap((word) => looseWords(word))) ?? looseCommands(commandLine);
  for (const words of commands) {
    const mayHideAnother = !plain || isLauncher(words) || words.some((word) => RUNS_ANOTHER.has(word));
    for (const [index, word] of (mayHideAnother ? words : words.slice(0, 1)).entries()) {
      const program = word.includes('/') ? basename(word) : word;
      const known = calls.get(program) ?? [];
      calls.set(program, known);
      known.push({ words, from: index + 1 });
    }
  }
  return calls;
}

function forbidsCommand(cover: Cover, commandLine: string, calls: Calls, mayBe: MayBe): boolean {
  if (cover.type !== 'command' && cover.type !== 'prefix') return false;
  if (commandLine.includes(cover.command) && looseCommands(cover.command).length > 1) return true;
  const [[program = '', ...forbidden] = [], ...others] = looseCommands(cover.command);
  if (others.length > 0) return false;
  return (calls.get(basename(program)) ?? []).some(({ words, from }, index, all) => {
    if (cover.type === 'command')
      return (
        words.length - from === forbidden.length &&
        forbidden.every((word, place) => mayBe(words[from + place] ?? '', word))
      );
    // The arguments of its first place in a command hold those of all later ones.
    return all[index - 1]?.words !== words && holdsAll(words.slice(from), forbidden, mayBe);
  });
}

/** Words in their order with any between, and options anywhere: `git push --force` is in `git -C . push x --force`. */
function holdsAll(args: string[], forbidden: string[], mayBe: MayBe): boolean {
  const options = new Set(args.flatMap(singleOptions));
  let position = -1;
  return forbidden.every((word) => {
    if (word.startsWith('-')) return singleOptions(word).every((option) => options.has(option));
    position = args.findIndex((arg, index) => index > position && mayBe(arg, word));
    return position >= 0;
  });
}

function singleOptions(word: string): string[] {
  return /^-[a-z]+$/i.test(word)
    ? [...word.slice(1)].map((letter) => `-${letter}`)
    : [word, word.replace(/=.*/, '')];
}

/** As in .gitignore: a folder covers what is in it, and the glob holds at any depth. */
function forbidsPaths(glob: string, dir: string, paths: string[], { realPath }: Origin): boolean {
  const bare = glob.replace(/^\.\/|\/+$/g, '');
  const [base, rest] = literalBase(bare);
  const target = base && realPath(isAbsolute(base) ? base : join(dir, base));
  return paths.some((path) => {
    if (target && isAtOrInside(path, target) && (!rest || isAtOrUnderGlob(below(path, target), rest)))
      return true;
    return isAbsolute(bare)
      ? isAtOrUnderGlob(path, bare)
      : isInside(path, dir) && isAtOrUnderGlob(below(path, dir), `**/${bare}`);
  });
}
