/** The directories of the open sessions. They are in a file, as a boundary is also drawn outside the supervisor. */
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { gitDirectoriesOf } from '../git/layout.ts';
import { readJson } from '../system/files.ts';
import { isInside, realPath } from '../system/real-path.ts';
import { writeAtOnce } from './git-excludes.ts';

const FILE = 'session-folders.json';
/** Each costs every command a dozen mounts. */
const MOST_GUARDED = 4;

/** `files` is the folder of the agents' files. */
export function writeSessionFolders(files: string, directories: string[]): void {
  mkdirSync(files, { recursive: true, mode: 0o700 });
  writeAtOnce(join(files, FILE), JSON.stringify([...new Set(directories)].sort()));
}

export function readSessionFolders(files: string): string[] {
  return readJson(join(files, FILE), z.array(z.string())) ?? [];
}

/** The subfolders of `root` from which agents in these directories load settings, the upper ones first. */
export function foldersLoadedFrom(root: string, directories: string[]): string[] {
  const upTo = (folder: string): string[] => (folder === root ? [] : [folder, ...upTo(dirname(folder))]);
  const folders = directories
    .map((directory) => realPath(directory) ?? directory)
    .filter((directory) => isInside(directory, root) && existsSync(directory))
    .filter((directory) => gitDirectoriesOf(directory)?.root === gitDirectoriesOf(root)?.root)
    .flatMap(upTo);
  const depthOf = (folder: string) => folder.split('/').length;
  return [...new Set(folders)].sort((a, b) => depthOf(a) - depthOf(b)).slice(0, MOST_GUARDED);
}
