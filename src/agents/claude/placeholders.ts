/** Keeps the sandbox's placeholders out of the agent's own commits, and removes those that a crash has left. */
import { createHash } from 'node:crypto';
import { mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { z } from 'zod';
import { xdg } from '../../config/paths.ts';
import { Checkout } from '../../git/git.ts';
import { gitDirectoriesOf } from '../../git/layout.ts';
import { isEmptyAndReadOnly, PLACEHOLDER_NAMES, statsOf } from '../../git/placeholders.ts';
import type { Environment } from '../../system/environment.ts';
import { namesIn, readJson, readText } from '../../system/files.ts';
import { isInside } from '../../system/real-path.ts';

const FOLDER = 'claude-sandbox';
const RECORD = 'vacant.json';
/** A path that ends in a slash stands for a folder. */
const Vacant = z.array(z.string());

interface Repository {
  root: string;
  gitDirectory: string;
  /** The person's own, which git would no longer read. */
  excludes: string;
}

export class Placeholders {
  /** Confined commands must be able to read it. */
  readonly folder: string;
  private candidates: string[] = [];
  private repositories: Repository[] = [];

  constructor(
    files: string,
    session: string,
    private readonly environment: Environment,
  ) {
    this.folder = join(files, FOLDER, session);
  }

  /** The variables with which git reads what `prepare` writes, after the entries that `given` has for it. */
  gitVariables(given: Record<string, unknown>): Environment {
    const count = Number(given.GIT_CONFIG_COUNT) || 0;
    return {
      GIT_CONFIG_COUNT: String(count + 1),
      [`GIT_CONFIG_KEY_${count}`]: 'include.path',
      [`GIT_CONFIG_VALUE_${count}`]: join(this.folder, 'gitconfig'),
    };
  }

  /** Takes the directories that commands may write, and the paths that are denied to them. */
  async expect(directories: string[], denied: string[]): Promise<void> {
    const found = directories.flatMap((directory) => gitDirectoriesOf(directory) ?? []);
    this.candidates = [
      ...directories.flatMap((directory) => PLACEHOLDER_NAMES.map((name) => join(directory, name))),
      // Left behind, this one would keep git from changing its config.
      ...found.map(({ common }) => join(common, 'config.lock')),
      ...denied,
    ];
    this.repositories = await Promise.all(
      found.map(async ({ root, own }) => ({
        root,
        gitDirectory: own,
        excludes: await this.excludesOf(root),
      })),
    );
  }

  /** For before each command. A name is hidden from git only while no real file has it. */
  prepare(): void {
    if (this.candidates.length === 0) {
      rmSync(join(this.folder, 'gitconfig'), { force: true });
      return;
    }
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const missing = this.candidates.flatMap((path) => missingPartsOf(path));
    const earlier = readJson(join(this.folder, RECORD), Vacant) ?? [];
    this.write(RECORD, JSON.stringify([...new Set([...earlier.filter(isLeft), ...missing])]));

    const hidden = this.candidates.filter((path) => !statsOf(path) || isEmptyAndReadOnly(path));
    const includes = this.repositories.map(({ root, gitDirectory, excludes }) => {
      const name = createHash('sha256').update(root).digest('hex').slice(0, 12);
      const patterns = hidden
        .filter((path) => isInside(path, root))
        .map((path) => `/${literal(relative(root, path))}\n`);
      const merged = this.write(`${name}.excludes`, `${readText(excludes) ?? ''}\n${patterns.join('')}`);
      const config = this.write(`${name}.gitconfig`, `[core]\nexcludesFile = ${quoted(merged)}\n`);
      return `[includeIf ${quoted(`gitdir:${literal(gitDirectory)}`)}]\npath = ${quoted(config)}\n`;
    });
    this.write('gitconfig', includes.join(''));
  }

  /** For when the session's Claude Code has ended. */
  sweep(): void {
    sweep(this.folder);
  }

  private async excludesOf(root: string): Promise<string> {
    const named = await new Checkout(root, this.environment).find('config', '--path', 'core.excludesFile');
    return resolve(root, named ?? join(xdg(this.environment, 'XDG_CONFIG_HOME', '.config'), 'git', 'ignore'));
  }

  /** At one stroke, as a command in the background may be reading it. */
  private write(name: string, text: string): string {
    const path = join(this.folder, name);
    if (readText(path) === text) return path;
    writeFileSync(`${path}.new`, text);
    renameSync(`${path}.new`, path);
    return path;
  }
}

/** Removes only what was missing before a command, and is still empty. */
function sweep(folder: string): void {
  const left = (readJson(join(folder, RECORD), Vacant) ?? []).filter(isLeft);
  // To remove one that another session's command has mounted over would let that command write there.
  const mounts = left.length > 0 ? mountPoints() : new Set();
  const free = left.filter((path) => !mounts.has(resolve(path)));
  for (const path of free.sort().reverse()) {
    try {
      if (path.endsWith('/')) rmdirSync(path);
      else rmSync(path);
    } catch {
      // It has been filled or removed meanwhile.
    }
  }
  if (free.length === left.length) rmSync(folder, { recursive: true, force: true });
}

function missingPartsOf(path: string, ending = ''): string[] {
  return statsOf(path) || dirname(path) === path
    ? []
    : [path + ending, ...missingPartsOf(dirname(path), '/')];
}

function isLeft(entry: string): boolean {
  const path = resolve(entry);
  return entry.endsWith('/') === statsOf(path)?.isDirectory() && looksVacant(path);
}

function looksVacant(path: string): boolean {
  if (!statsOf(path)?.isDirectory()) return isEmptyAndReadOnly(path);
  return namesIn(path).every((name) => looksVacant(join(path, name)));
}

/** Those of every process that can be seen. */
function mountPoints(): Set<string> {
  const lines = namesIn('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => readText(`/proc/${pid}/mountinfo`)?.split('\n') ?? []);
  const unescaped = (path: string) =>
    path.replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
  return new Set(lines.map((line) => unescaped(line.split(' ')[4] ?? '')));
}

function literal(path: string): string {
  return path.replace(/[\\*?[ ]/g, '\\$&');
}

function quoted(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&')}"`;
}
