/** Takes a command line apart into the commands that need a grant. */
import { isAbsolute } from 'node:path';
import { type ChainedCommand, globsOf, readChain } from '../../../system/shell-chain.ts';
import type { Origin } from '../../step/surroundings.ts';
import { isHarmlessVariable, onlyFilters } from './harmless.ts';
import type { Part } from './match.ts';
import { destinationOf, globReader, isInOwnTree, namesStrayPlace } from './places.ts';
import { callsReeve, changesShell } from './programs.ts';

interface Asked {
  command: string;
  cwd: string;
}

/** With links resolved. Null outside the asker's working tree. */
export function startOf({ cwd }: Asked, origin: Origin): string | null {
  const real = isAbsolute(cwd) ? origin.realPath(cwd) : null;
  return real !== null && isInOwnTree(real, origin) ? real : null;
}

/** The line as one part, which only a grant of its exact text covers. */
export function wholeLine({ command, cwd }: Asked, { dir, realPath }: Origin): Part & { type: 'text' } {
  const real = realPath(cwd) ?? cwd;
  return { type: 'text', text: command, ...(real !== dir && { elsewhere: real }) };
}

export function commandParts(asked: Asked, origin: Origin): Part[] {
  const chain = readChain(asked.command);
  const parts = chain ? chainParts(chain, asked.cwd, origin) : 'this is more than everyday shell';
  return typeof parts === 'string' ? [{ ...wholeLine(asked, origin), why: parts }] : parts;
}

/** A text says why the chain cannot be taken apart. */
function chainParts(chain: ChainedCommand[], cwd: string, origin: Origin): Part[] | string {
  const variable = chain.flatMap(({ variables }) => variables).find((each) => !isHarmlessVariable(each));
  if (variable) return `\`${variable.slice(0, 80)}\` may change what runs`;

  // Only at the start: an earlier command could turn the folder into a link.
  const hasMove = chain.length > 1 && chain[0]?.words[0] === 'cd';
  const commands = chain.slice(hasMove ? 1 : 0);
  const changing = chain.length > 1 && commands.find(({ words }) => changesShell(words));
  if (changing) return `its \`${changing.words[0]}\` may change what the other commands do`;

  const start = origin.realPath(cwd) ?? cwd;
  const places = hasMove ? placesAfterMove(chain, cwd, origin) : [start];
  if (!places) return 'its `cd` may lead elsewhere than to a folder of this working tree';

  const namesFor = globReader(origin);
  const isTame = (glob: string) => places.every((place) => namesFor(glob, place)?.some(callsReeve) === false);
  const wild = commands.flatMap(globsOf).find((glob) => !isTame(glob));
  if (wild) return `\`${wild.slice(0, 80)}\` may name more than ordinary files of this working tree`;

  const elsewhere = places.find((place) => place !== origin.dir);
  return commands
    .filter((_, index) => !endsInFilters(commands, index))
    .map(({ words, joiner, globs: [firstGlob] }) => ({
      type: 'words',
      words,
      isPiped: joiner === '|',
      isStray: (word) => places.some((place) => namesStrayPlace(word, place, origin)),
      ...(firstGlob !== undefined && { firstGlob }),
      ...(elsewhere !== undefined && { elsewhere }),
    }));
}

/** A filter whose output goes on to another program could change what that does, as `tr` can before `xargs`. */
function endsInFilters(chain: ChainedCommand[], from: number): boolean {
  const stop = chain.findIndex(
    ({ joiner, words, globs }, index) =>
      index >= from && !(joiner === '|' && globs.length === 0 && onlyFilters(words)),
  );
  return stop !== from && chain[stop]?.joiner !== '|';
}

/** Where the commands after a leading `cd` may run. */
function placesAfterMove([move, ...rest]: ChainedCommand[], cwd: string, origin: Origin): string[] | null {
  const [, target, ...more] = move?.words ?? [];
  const isSimple = more.length === 0 && move?.globs.length === 0 && rest[0]?.joiner !== '|';
  const destination = target !== undefined && isSimple ? destinationOf(target, cwd, origin) : null;
  if (destination === null) return null;
  const goesOnIfItFails = rest.some(({ joiner }) => joiner === ';' || joiner === '||');
  return goesOnIfItFails ? [destination, origin.realPath(cwd) ?? cwd] : [destination];
}
