import { statsOf } from '../system/files.ts';
import { foldersAbove, type Name, onDisk, parentOf, toPath, within } from './names.ts';
import { Stalled } from './run-git.ts';

const READ_BY_GIT = ['.gitignore', '.gitattributes'];

/** Git opens these in every folder above a name that it is asked about, and would wait for ever at a pipe. */
export function refusePipes(directory: string, names: Name[]): void {
  const parents = [...new Set(names.map(parentOf))];
  for (const folder of new Set(parents.flatMap((parent) => [...foldersAbove(parent), parent]))) {
    const candidates = READ_BY_GIT.map((part) => within(folder, part));
    const pipe = candidates.find((name) => statsOf(onDisk(directory, name))?.isFIFO());
    if (pipe)
      throw new Stalled(`${toPath(pipe)} is a named pipe, at which git would wait for ever. Delete it.`);
  }
}
