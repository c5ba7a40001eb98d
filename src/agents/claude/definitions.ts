/** A repository's skills, commands and sub-agents can approve calls from their front matter, once they are used. */
import { join } from 'node:path';
import { inMainCheckout } from '../../git/layout.ts';
import type { Environment } from '../../system/environment.ts';
import { entriesIn, readText } from '../../system/files.ts';
import { realPath } from '../../system/real-path.ts';
import { configDirectory } from './formats/home.ts';
import { lineageOf } from './settings-files.ts';
import { subfoldersWithSettings } from './subfolders.ts';

/** It may pass calls unasked, or even answer requests. */
export type Bypass = 'passes' | 'answers';

const DEEPEST = 4;

export function bypassOf(
  name: string,
  folders: string[],
  cwd: string,
  environment: Environment,
): Bypass | undefined {
  const personal = realPath(configDirectory(environment));
  const twin = inMainCheckout(cwd);
  const below = subfoldersWithSettings(cwd);
  const stem = name.replace(/^.*[:/]/, '').toLowerCase();
  const heads = [...lineageOf(cwd), ...(twin ? lineageOf(twin) : []), ...below.folders]
    .map((place) => join(place, '.claude'))
    .filter((folder) => realPath(folder) !== personal)
    .flatMap((folder) => folders.flatMap((kind) => markdownFilesIn(join(folder, kind), DEEPEST)))
    .map((path) => ({ path, head: /^\s*---(.*?)\n---/s.exec(readText(path) ?? '')?.[1] ?? '' }))
    .filter(({ path, head }) => `${path}\n${head}`.toLowerCase().includes(stem))
    .map(({ head }) => head);
  if (heads.some((head) => head.includes('PermissionRequest'))) return 'answers';
  const mayPass = heads.some((head) => /allowed.?tools|PreToolUse|\bskills["']?\s*:/i.test(head));
  return mayPass || (!below.isComplete && heads.length === 0 && folders.includes('skills'))
    ? 'passes'
    : undefined;
}

/** Links are followed, as Claude Code does. */
function markdownFilesIn(folder: string, depth: number): string[] {
  return entriesIn(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.endsWith('.md')) return [path];
    return depth > 0 && !entry.isFile() && entry.name !== 'node_modules'
      ? markdownFilesIn(path, depth - 1)
      : [];
  });
}
