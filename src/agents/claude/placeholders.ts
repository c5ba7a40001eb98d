/** Keeps the sandbox's placeholders out of the agent's own commits, and removes those that a crash has left. */
import { mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { gitDirectoriesOf } from '../../git/layout.ts';
import { isEmptyAndReadOnly, PLACEHOLDER_NAMES, statsOf } from '../../git/placeholders.ts';
import { excludesVariables, writeAtOnce, writeExcludes } from '../../sandbox/git-excludes.ts';
import type { Environment } from '../../system/environment.ts';
import { namesIn, readJson, readText } from '../../system/files.ts';

const FOLDER = 'claude-sandbox';
const RECORD = 'vacant.json';
/** A path that ends in a slash stands for a folder. */
const Vacant = z.array(z.string());

export class Placeholders {
  /** Confined commands must be able to read it. */
  readonly folder: string;
  private candidates: string[] = [];
  private directories: string[] = [];

  constructor(
    files: string,
    session: string,
    private readonly environment: Environment,
  ) {
    this.folder = join(files, FOLDER, session);
  }

  /** The variables with which git reads what `prepare` writes, after the entries that `given` has for it. */
  gitVariables(given: Record<string, unknown>): Environment {
    return excludesVariables(this.folder, given);
  }

  /** Takes the directories that commands may write, and the paths that are denied to them. */
  expect(directories: string[], denied: string[]): void {
    const found = directories.flatMap((directory) => gitDirectoriesOf(directory) ?? []);
    this.candidates = [
      ...directories.flatMap((directory) => PLACEHOLDER_NAMES.map((name) => join(directory, name))),
      // Left behind, this one would keep git from changing its config.
      ...found.map(({ common }) => join(common, 'config.lock')),
      ...denied,
    ];
    this.directories = directories;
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
    writeAtOnce(
      join(this.folder, RECORD),
      JSON.stringify([...new Set([...earlier.filter(isLeft), ...missing])]),
    );

    const hidden = this.candidates.filter((path) => !statsOf(path) || isEmptyAndReadOnly(path));
    writeExcludes(this.folder, this.directories, hidden, this.environment);
  }

  /** For when the session's Claude Code has ended. */
  sweep(): void {
    sweep(this.folder);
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
