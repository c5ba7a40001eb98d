import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Every file, link and folder but `.git`, with its mode and its bytes. */
export function treeOf(directory: string, folder = ''): Record<string, string> {
  const names = readdirSync(join(directory, folder)).filter((name) => name !== '.git');
  const entries = names.flatMap((name) => {
    const path = join(directory, folder, name);
    const stats = lstatSync(path);
    const content = stats.isSymbolicLink()
      ? readlinkSync(path)
      : stats.isFile()
        ? readFileSync(path, 'latin1')
        : '';
    const inside = stats.isDirectory() ? Object.entries(treeOf(directory, join(folder, name))) : [];
    return [[join(folder, name), `${stats.mode.toString(8)} ${content}`], ...inside];
  });
  return Object.fromEntries(entries);
}
