/** What the trust question lists, and whether the person has answered it in Codex already. */
import { closeSync, openSync, readSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { inMainCheckout, repositoryOf } from '../../../git/layout.ts';
import type { Environment } from '../../../system/environment.ts';
import { namesIn } from '../../../system/files.ts';
import { parseJson } from '../../../system/json.ts';
import { realPath } from '../../../system/real-path.ts';
import { codexHome, readOwnConfig } from './home.ts';
import { type ConfigFolders, configIn, placesOf } from './repository.ts';
import { merge, type Table, tableAt, textAt } from './tables.ts';

/** Marks the threads for whose directory Reeve has had no trust written. */
export const THREAD_SOURCE = 'reeve';

const SESSION_META_BYTES = 4096;

export function untrustedSettings(cwd: string, environment: Environment): string[] {
  const own = readOwnConfig(environment);
  const places = placesOf(cwd, own, environment);
  const [root = cwd] = places.here;
  const home = environment.HOME && realPath(environment.HOME);
  const skills = places.here.filter((place) => place !== home).map((place) => join(place, '.agents'));
  const found = [...places.folders, ...skills]
    .flatMap((folder) => namesIn(folder).map((name) => ({ folder, name })))
    .filter(({ folder, name }) => (skills.includes(folder) ? /^(skills|plugins)$/ : /^[^.]/).test(name));
  if (found.length === 0) return [];

  const isTrusted = (folder: string) =>
    trustLevelOf(dirname(folder), places, own) === 'trusted' && !wasTrustedByReeve(cwd, environment);
  // What a worktree and its main checkout both have is listed once.
  const copies = new Map<string, string[]>();
  for (const { folder, name } of found.filter(({ folder }) => !isTrusted(folder))) {
    const base = places.here.includes(dirname(folder)) ? root : (places.inMain[0] ?? root);
    const path = relative(base, join(folder, name));
    copies.set(path, [...(copies.get(path) ?? []), folder]);
  }
  return [...copies].flatMap(([path, folders]) =>
    describe(folders, basename(path)).map((what) => `${path}${what}`),
  );
}

function describe(folders: string[], name: string): string[] {
  if (name !== 'config.toml') {
    const inside = [...new Set(folders.flatMap((folder) => namesIn(join(folder, name))))].sort();
    return [inside.length > 0 ? `: ${inside.join(', ')}` : ''];
  }
  const configs = folders.map(configIn);
  const keys = Object.keys(merge(...configs));
  return [`: ${keys.join(', ') || 'settings'}`, ...new Set(configs.flatMap(describeServers))];
}

/** Only the program: the request is stored for good, and an argument may hold a token. */
function describeServers(config: Table): string[] {
  const servers = tableAt(config, 'mcp_servers');
  return Object.keys(servers).flatMap((server) => {
    const program = textAt(servers, server, 'command')?.trim().replace(/\s.*/s, ' …');
    return program ? `: the MCP server ${server} runs ${program}` : [];
  });
}

/** The nearest entry counts: the directory's, its project's, or its main checkout's. */
export function trustLevelOf(
  directory: string,
  { here, inMain }: ConfigFolders,
  own: Table,
): string | undefined {
  const projects = tableAt(own, 'projects');
  const levels = new Map(
    Object.keys(projects).map((path) => [realPath(path), textAt(projects, path, 'trust_level')]),
  );
  return [directory, inMainCheckout(directory), here[0], inMain[0], repositoryOf(directory)]
    .map((path) => (path ? levels.get(path) : undefined))
    .find(Boolean);
}

/** By home and repository. A first thread stays the first. */
const firstThreads = new Map<string, boolean>();

/**
 * Codex writes trust unasked for a client that starts a thread with workspace access, as Reeve's threads without
 * `THREAD_SOURCE` did. Where one of those was the repository's first, the entry is not the person's word.
 */
function wasTrustedByReeve(cwd: string, environment: Environment): boolean {
  const [home, repository] = [codexHome(environment), repositoryOf(cwd)];
  const key = JSON.stringify([home, repository]);
  const known = firstThreads.get(key);
  if (known !== undefined) return known;
  const repositories = new Map<string, string>();
  for (const file of historyFiles(join(home, 'sessions'))) {
    const meta = beginningOf(file);
    const directory = parseJson(/"cwd":("(?:[^"\\]|\\.)*")/.exec(meta)?.[1] ?? null);
    if (typeof directory !== 'string') continue;
    if (!repositories.has(directory)) repositories.set(directory, repositoryOf(directory));
    if (repositories.get(directory) !== repository) continue;
    const wasReeve =
      meta.includes('"originator":"reeve"') && !meta.includes(`"thread_source":"${THREAD_SOURCE}"`);
    firstThreads.set(key, wasReeve);
    return wasReeve;
  }
  return false;
}

/** The oldest first, as they are filed by year, month and day. */
function* historyFiles(folder: string): Generator<string> {
  for (const name of namesIn(folder)) {
    if (name.endsWith('.jsonl')) yield join(folder, name);
    else if (/^\d+$/.test(name)) yield* historyFiles(join(folder, name));
  }
}

function beginningOf(file: string): string {
  try {
    const descriptor = openSync(file, 'r');
    try {
      const buffer = Buffer.alloc(SESSION_META_BYTES);
      return buffer.toString('utf8', 0, readSync(descriptor, buffer));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return '';
  }
}
