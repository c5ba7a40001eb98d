/**
 * Hides placeholders from the git of a confined command, so that `git add -A` neither adds them nor fails on them.
 * The blocks in `info/exclude` are not enough for that: they leave out a name that is real in another working tree.
 */
import { renameSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { xdg } from '../config/paths.ts';
import { literal, patternFor } from '../git/exclude-blocks.ts';
import { gitDirectoriesOf } from '../git/layout.ts';
import { type Environment, expandHome } from '../system/environment.ts';
import { readText } from '../system/files.ts';
import { isInside } from '../system/real-path.ts';
import { sha256 } from '../system/sha256.ts';
import { gitConfigOf } from './git-config.ts';

/** The variables with which git reads what `writeExcludes` puts in the folder, after the entries that it is `given`. */
export function excludesVariables(folder: string, given: Record<string, unknown>): Environment {
  const count = Number(given.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: String(count + 1),
    [`GIT_CONFIG_KEY_${count}`]: 'include.path',
    [`GIT_CONFIG_VALUE_${count}`]: join(folder, 'gitconfig'),
  };
}

/** For the repositories of these directories. Git reads only one such file, so it holds the person's own patterns too. */
export function writeExcludes(
  folder: string,
  directories: string[],
  hidden: string[],
  environment: Environment,
): void {
  const includes = directories
    .flatMap((directory) => gitDirectoriesOf(directory) ?? [])
    .map((repository) => {
      const { root, own } = repository;
      const named = gitConfigOf(repository, environment).findLast(
        ({ key }) => key === 'core.excludesfile',
      )?.value;
      const usual = join(xdg(environment, 'XDG_CONFIG_HOME', '.config'), 'git', 'ignore');
      const personal = readText(resolve(root, expandHome(named ?? usual, environment))) ?? '';
      const patterns = hidden
        .filter((path) => isInside(path, root))
        .map((path) => patternFor(relative(root, path)));
      const name = join(folder, sha256(root).slice(0, 12));
      writeAtOnce(`${name}.excludes`, `${personal}\n${patterns.join('')}`);
      writeAtOnce(`${name}.gitconfig`, `[core]\nexcludesFile = ${inQuotes(`${name}.excludes`)}\n`);
      return `[includeIf ${inQuotes(`gitdir:${literal(own)}`)}]\npath = ${inQuotes(`${name}.gitconfig`)}\n`;
    });
  writeAtOnce(join(folder, 'gitconfig'), includes.join(''));
}

/** A command in the background may be reading it. */
export function writeAtOnce(path: string, text: string): void {
  if (readText(path) === text) return;
  writeFileSync(`${path}.new`, text);
  renameSync(`${path}.new`, path);
}

function inQuotes(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&')}"`;
}
