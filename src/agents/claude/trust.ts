/** What a directory would have Claude Code load. Through the SDK it asks nobody first. */

import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { z } from 'zod';
import { inMainCheckout, layoutOf } from '../../git/layout.ts';
import { isPlaceholder } from '../../git/placeholders.ts';
import type { Environment } from '../../system/environment.ts';
import { readJson, statsOf } from '../../system/files.ts';
import { isInside, realPath } from '../../system/real-path.ts';
import type { OpenOptions } from '../contract.ts';
import { configDirectory, stateFile } from './formats/home.ts';
import { Fields, LOCAL_SETTINGS, lineageOf, SHARED_SETTINGS } from './settings-files.ts';
import { subfoldersToAskAbout } from './subfolders.ts';
import { STORED_JOBS } from './wake-ups.ts';

const SETTINGS = [SHARED_SETTINGS, LOCAL_SETTINGS, '.mcp.json', STORED_JOBS];
/** Their files can carry hooks and commands too. */
const FOLDERS = ['.claude/skills', '.claude/commands', '.claude/agents', '.claude/workflows'];

/** They load together with the settings, or not at all. */
const INSTRUCTIONS = [
  'CLAUDE.md',
  'CLAUDE.local.md',
  'AGENTS.md',
  '.claude/CLAUDE.md',
  '.claude/rules',
  '.claude/output-styles',
];

const State = z.object({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: z.boolean().optional() })),
});
const MOST_NESTED = 10;

export function untrustedSettings(cwd: string, environment: Environment): string[] {
  const directory = realPath(cwd) ?? cwd;
  if (isTrustedInClaude(directory, environment)) return [];
  const personal = realPath(configDirectory(environment));
  const lineage = lineageOf(directory);
  const twin = inMainCheckout(directory);
  const inMain = twin
    ? lineageOf(twin, layoutOf(directory)?.main).filter((place) => !lineage.includes(place))
    : [];
  const top = layoutOf(directory)?.root ?? directory;
  const isHere = (path: string) => !twin || isInside(path, top);
  const nameOf = (path: string) => (isHere(path) ? relative(directory, path) : path);
  const found = (places: string[], names: string[]) =>
    places
      .flatMap((place) => names.map((name) => join(place, name)))
      .filter((path) => isReal(path) && realPath(dirname(path)) !== personal);
  const describe = (places: string[], settings = SETTINGS, folders = FOLDERS) => [
    ...found(places, settings).flatMap((path) =>
      describeSettings(path).map((line) => `${nameOf(path)}: ${line}`),
    ),
    ...found(places, folders).map((path) => `${nameOf(path)}/`),
    ...found(places, INSTRUCTIONS).map(nameOf),
  ];

  const above = describe(lineage);
  // What git has checked out in both trees is listed once.
  const leftBehind = describe(inMain, [SHARED_SETTINGS, LOCAL_SETTINGS], []).filter(
    (line) => !above.some((known) => line.endsWith(`/${known.replace(/^(\.\.\/)+/, '')}`)),
  );
  // The answer covers the subfolders either way, so they are searched only if it depends on them.
  if (above.length + leftBehind.length > 0) return [...above, ...leftBehind];
  const nested = describe(subfoldersToAskAbout(directory, environment), []);
  return nested.length <= MOST_NESTED
    ? nested
    : [...nested.slice(0, MOST_NESTED), 'any instructions and skills in its subfolders'];
}

/** While a confined command runs, an empty file or folder keeps the place of what is missing. */
function isReal(path: string): boolean {
  const isFolderForFile = path.endsWith('.json') && statsOf(path)?.isDirectory();
  return existsSync(path) && !isPlaceholder(path) && !isFolderForFile;
}

/** Trust in a directory covers those below it and their worktrees, but not a repository that was cloned there. */
export function isTrustedInClaude(directory: string, environment: Environment): boolean {
  const { projects } = readJson(stateFile(environment), State) ?? {};
  const layout = layoutOf(directory);
  const twin = inMainCheckout(directory);
  const covering = [...lineageOf(directory, layout?.root), ...(twin ? lineageOf(twin, layout?.main) : [])];
  return covering.some((place) => projects?.[place]?.hasTrustDialogAccepted);
}

function describeSettings(path: string): string[] {
  const fields = readJson(path, Fields);
  if (!fields) return ['settings that Reeve cannot read'];
  return Object.entries(fields)
    .filter(([name]) => name !== '$schema')
    .map(([name, value]) => {
      // Only names: the request is stored for good, and a variable, an argument or a URL may hold a token.
      const inside = Object.keys(Fields.safeParse(value).data ?? {});
      return inside.length > 0 ? `${name} (${inside.join(', ')})` : name;
    });
}

/**
 * Claude Code reloads a directory's settings as they change. Where there was nothing to ask about, it
 * is given none, so that any which appear later, as with a checkout, wait for the next start's question.
 */
export function mayLoadOwnSettings({ cwd, environment, trusted }: OpenOptions): boolean {
  if (!trusted) return false;
  return (
    isTrustedInClaude(realPath(cwd) ?? cwd, environment) || untrustedSettings(cwd, environment).length > 0
  );
}
