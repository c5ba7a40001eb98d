/** A directory to take checkpoints of, and a way to see all that is in it which owes nothing to them. */
import '../rig/slow.ts';
import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Checkpoints } from '../../src/checkpoints/checkpoints.ts';
import type { Limits, Pair } from '../../src/checkpoints/model.ts';
import { onDisk, within } from '../../src/checkpoints/names.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

export type Contents = Record<string, string>;

/** For each name, its mode and content. A folder's name ends in a slash. */
export function contentsOf(directory: string, folder = ''): Contents {
  const contents: Contents = {};
  for (const part of readdirSync(onDisk(directory, folder), 'latin1')) {
    const name = within(folder, part);
    if (name === '.git') continue;
    const path = onDisk(directory, name);
    const stats = lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isDirectory()) Object.assign(contents, { [`${name}/`]: mode }, contentsOf(directory, name));
    else if (stats.isSymbolicLink()) contents[name] = `link ${readlinkSync(path, 'latin1')}`;
    else contents[name] = stats.isFile() ? `${mode} ${readFileSync(path, 'latin1')}` : 'special';
  }
  return contents;
}

/** `setUp` is a shell script that runs in `project`, and checkpoints are of the folder `at` from there. */
export function openFolder(setUp: string, { at = '.', limits = {} as Partial<Limits> } = {}) {
  const root = temporaryDirectory();
  const project = join(root, 'project');
  const directory = join(project, at);
  const kept = join(root, 'kept');
  const environment = {
    PATH: process.env.PATH ?? '',
    HOME: root,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'Test',
    GIT_COMMITTER_NAME: 'Test',
    EMAIL: 'test@example.com',
  };
  const sh = (script: string, cwd = directory) =>
    execFileSync('sh', ['-ec', `umask 022; ${script}`], { cwd, env: environment, stdio: 'pipe' }).toString();
  mkdirSync(project);
  sh(setUp, project);

  const folder = {
    root,
    directory,
    kept,
    environment,
    sh,
    checkpoints: new Checkpoints(kept, environment),
    contents: () => contentsOf(directory),
    take: async (session = 'one') => (await folder.checkpoints.take({ session, directory, limits })).id,
    async turn(script: string, session?: string): Promise<Pair> {
      const before = await folder.take(session);
      sh(script);
      return { before, after: await folder.take(session) };
    },
    plan: async (...pairs: Pair[]) => folder.checkpoints.plan(pairs, await folder.take()),
    rewind: async (...pairs: Pair[]) => folder.checkpoints.apply(await folder.plan(...pairs)),
    changed: async (pair: Pair) =>
      (await folder.checkpoints.changes(pair)).map(({ change, path }) => `${change} ${path}`),
  };
  return folder;
}
