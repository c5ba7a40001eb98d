/** Keeps a session's placeholders from the person's own git, with a record by which a crash's blocks are found. */
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { namesInBlock, setBlock } from '../git/exclude-blocks.ts';
import { gitDirectoriesOf } from '../git/layout.ts';
import { namesIn, readJson } from '../system/files.ts';
import { below, isInside } from '../system/real-path.ts';
import { writeAtOnce } from './git-excludes.ts';

const FOLDER = 'hidden-placeholders';

/** For each working tree, with names that are relative to its root. */
const Entries = z.array(z.object({ root: z.string(), common: z.string(), names: z.array(z.string()) }));
type Entries = z.infer<typeof Entries>;

export class HiddenPlaceholders {
  private readonly file: string;

  /** `files` is the folder of the agents' files. */
  constructor(
    files: string,
    private readonly session: string,
  ) {
    this.file = join(files, FOLDER, session);
  }

  private get entries(): Entries {
    return readJson(this.file, Entries) ?? [];
  }

  /** For before they are made, in the working trees of these directories. It costs little if none is new. */
  add(directories: string[], paths: string[]): void {
    const { entries } = this;
    const before = JSON.stringify(entries);
    for (const { root, common } of directories.flatMap((directory) => gitDirectoriesOf(directory) ?? [])) {
      const names = paths
        .filter((path) => isInside(path, root) && !isInside(path, common))
        .map((path) => below(path, root));
      const known = entries.find((entry) => entry.root === root);
      if (known) known.names = [...new Set([...known.names, ...names])];
      else entries.push({ root, common, names: [...new Set(names)] });
    }
    if (JSON.stringify(entries) === before) return;
    mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
    writeAtOnce(this.file, JSON.stringify(entries));
    this.refresh();
  }

  /** Real files of those names may have come or gone. */
  refresh(): void {
    const { entries } = this;
    for (const entry of entries) {
      const names = entries.flatMap(({ common, names }) => (common === entry.common ? names : []));
      setBlock(entry, this.session, [...new Set(names)]);
    }
  }

  /** Those that its blocks do not have. */
  leftOut(): Entries {
    return this.entries.map((entry) => {
      const hidden = namesInBlock(entry, this.session);
      return { ...entry, names: entry.names.filter((name) => !hidden.includes(name)) };
    });
  }

  /** For when none of the session's commands runs. */
  clear(): void {
    for (const entry of this.entries) setBlock(entry, this.session, []);
    rmSync(this.file, { force: true });
  }
}

export function clearHiddenPlaceholders(files: string, openSessions: string[]): void {
  for (const session of namesIn(join(files, FOLDER)))
    if (!openSessions.includes(session)) new HiddenPlaceholders(files, session).clear();
}
