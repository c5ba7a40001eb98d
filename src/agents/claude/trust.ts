/** What a directory would have Claude Code load. Through the SDK it asks nobody first. */

import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../system/environment.ts';
import { readJson } from '../../system/files.ts';
import { realPath } from '../../system/real-path.ts';
import type { OpenOptions } from '../contract.ts';
import { configDirectory, stateFile } from './home.ts';

const SETTINGS = ['.claude/settings.json', '.claude/settings.local.json', '.mcp.json'];
/** Their files can carry hooks and commands too. */
const FOLDERS = ['.claude/skills', '.claude/commands', '.claude/agents', '.claude/workflows'];

/** They load together with the settings, or not at all. */
const INSTRUCTIONS = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude/CLAUDE.md', '.claude/rules'];

const State = z.object({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: z.boolean().optional() })),
});
const Fields = z.record(z.string(), z.unknown());

export function untrustedSettings(cwd: string, environment: Environment): string[] {
  const directory = realPath(cwd) ?? cwd;
  const lineage = lineageOf(directory);
  if (isTrusted(lineage, environment)) return [];
  const personal = realPath(configDirectory(environment));
  const found = (names: string[]) =>
    lineage
      .flatMap((ancestor) => names.map((name) => join(ancestor, name)))
      .filter((path) => existsSync(path) && realPath(dirname(path)) !== personal);
  return [
    ...found(SETTINGS).flatMap((path) =>
      describeSettings(path).map((line) => `${relative(directory, path)}: ${line}`),
    ),
    ...found(FOLDERS).map((path) => `${relative(directory, path)}/`),
    ...found(INSTRUCTIONS).map((path) => relative(directory, path)),
  ];
}

/** The directory and those above it, nearest first. */
function lineageOf(directory: string): string[] {
  const parent = dirname(directory);
  return parent === directory ? [directory] : [directory, ...lineageOf(parent)];
}

/** Trust in a directory covers those below it, but not a repository that was cloned there. */
function isTrusted(lineage: string[], environment: Environment): boolean {
  const { projects } = readJson(stateFile(environment), State) ?? {};
  const root = lineage.findIndex((directory) => existsSync(join(directory, '.git')));
  const covering = root < 0 ? lineage : lineage.slice(0, root + 1);
  return covering.some((directory) => projects?.[directory]?.hasTrustDialogAccepted);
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
  const wasAsked = untrustedSettings(cwd, environment).length > 0;
  return trusted && (wasAsked || isTrusted(lineageOf(realPath(cwd) ?? cwd), environment));
}
