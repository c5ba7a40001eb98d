/** What a grant's words cover, and it leaves to the person all the same. */
import { basename, isAbsolute, join } from 'node:path';
import type { Grant } from '../../../model/grant.ts';
import { commandLineOf } from '../../../system/command-line.ts';
import { dangerOf } from '../../../system/shell-danger.ts';
import type { Origin } from '../../step/surroundings.ts';
import { type Part, wordsOf } from './match.ts';
import type { Reach } from './scope.ts';

/** Options by which an everyday program runs another, or writes anywhere. Some take any start of a long name. */
const ESCAPES: [program: RegExp, option: RegExp][] = [
  [/^git$/, /^(--(output|op|ope|open[\w-]*|upload-p\w*|receive-p\w*|exec[\w-]*)(=|$)|-\w*O)/],
  [/^rg$/, /^--(pre|hostname-bin)(=|$)/],
  [/^(npm|pnpm|yarn|bun)$/, /^--(scr|prefi|node-o|userc|globalc|config\.|shell)/],
  [/^cargo$/, /^--(config|manifest-path|target-dir)(=|$)/],
  [/^go$/, /^--?(exec|toolexec|vettool|o)(=|$)/],
  [/^tsc$/, /^--out/i],
  [/^pytest$/, /^--basetemp/],
];

/** A path among their arguments says whose code they run, or where they write. */
const WORKS_ON_PATHS =
  /^(npm|pnpm|yarn|bun|cargo|go|dotnet|swift|mix|pytest|unittest|mypy|ruff|tsc|vitest|jest|eslint|rspec|biome|playwright|mkdir)$/;

/** Nobody looks at a standing prefix again, so it passes nothing graver than its own words say. */
export function whyBeyondPrefix(
  { cover, always }: Pick<Grant, 'cover' | 'always'>,
  part: Part,
): string | null {
  const named = always && cover.type === 'prefix' && wordsOf(cover);
  if (!named || part.type !== 'words') return null;
  const danger = dangerOfWords(part.words);
  if (danger && danger !== dangerOfWords(named)) return `a standing prefix covers no command that ${danger}`;
  // The program may stand behind a launcher, as in `npx tsc`.
  const names = (program: RegExp) => named.some((word) => program.test(basename(word)));
  const added = part.words.slice(named.length);
  const escapes = ESCAPES.filter(([program]) => names(program));
  const option = added.find((word) => escapes.some(([, each]) => each.test(word)));
  if (option) return `with \`${option.slice(0, 80)}\` it could run or write anything`;
  const stray = names(WORKS_ON_PATHS) && added.find(part.isStray);
  return stray ? `\`${stray.slice(0, 80)}\` is no ordinary place in this working tree` : null;
}

const knownDangers = new WeakMap<string[], string | undefined>();

function dangerOfWords(words: string[]): string | undefined {
  if (!knownDangers.has(words)) knownDangers.set(words, dangerOf(commandLineOf(words)));
  return knownDangers.get(words);
}

/** In another folder the same words may run other code, of which a pin knows nothing. */
export function whyNotThere({ repo, pins = [] }: Reach, part: Part): string | null {
  if (!('elsewhere' in part)) return null;
  if (repo === undefined)
    return `this would run in ${part.elsewhere}, and it is not for the whole repository`;
  return pins.length > 0 ? `this would run in ${part.elsewhere}, where its pins guard nothing` : null;
}

/** One worktree's change to a pinned file must not end a repository's grant for all the others. */
export function whyUnpinned({ pins }: Pick<Grant, 'pins'>, { root, digestOf }: Origin): string | null {
  const pin = pins.find(({ path, sha256 }) => !isAbsolute(path) && digestOf(join(root, path)) !== sha256);
  return pin ? `${pin.path} is not as it was pinned in this working tree` : null;
}
