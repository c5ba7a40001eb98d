/**
 * What a thread gets of its repository's settings. Codex loads all of a trusted `.codex` folder or none of it,
 * and none of a worktree's main checkout. So it is let in only where all of it may hold. Reeve passes on the rest.
 */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readText } from '../../../system/files.ts';
import { type ConfinedSession, OWN_CONFIG, ownWorkspace, wayToGet } from './granted.ts';
import { type Hook, hooksIn, isApproving } from './hooks.ts';
import type { Narrowed } from './narrowing.ts';
import { hasProfiles } from './permission-profile.ts';
import { type ConfigFolders, withTrust } from './repository.ts';
import { onlyRestricts, type RuleFile, rulesIn } from './rules.ts';
import { listAt, merge, type Table } from './tables.ts';
import { trustLevelOf } from './trust.ts';

const AGENTS_MD_LENGTH = 32 * 1024;

export interface RepositoryConfig {
  /** The settings that hold, and the trust that Codex is to act on. */
  kept: Table;
  /** What Codex does not load by itself. */
  hooks: Hook[];
  rules: RuleFile[];
  instructions: string[];
  warnings: string[];
}

interface Repository {
  places: ConfigFolders;
  /** The config of each of its folders. */
  layers: Table[];
  narrowed: Narrowed;
  isTrusted: boolean;
}

export function repositoryConfig(
  { places, layers, narrowed: { kept, leftOut }, isTrusted }: Repository,
  session: ConfinedSession,
  own: Table,
): RepositoryConfig {
  const { cwd, confinement } = session;
  const foldersHere = places.folders.filter((folder) => places.here.includes(dirname(folder)));
  const rulesHere = rulesIn(foldersHere);
  const hooks = isTrusted ? hooksIn(places.folders, own) : [];
  const widening = [
    ...leftOut.map((wider) => ({ what: wider.key, way: wayToGet(wider, session) })),
    { what: 'any rule that allows a command', way: rulesHere.every(onlyRestricts) ? null : OWN_CONFIG },
    { what: 'PermissionRequest hooks', way: hooks.some(isApproving) ? OWN_CONFIG : null },
  ].filter(({ way }) => way !== null);
  const listed = (part: 'what' | 'way') => [...new Set(widening.map((entry) => entry[part]))].join(', ');
  const isDistrusted = places.folders.length === 0 && trustLevelOf(cwd, places, own) === 'untrusted';
  const lacksFolders = foldersHere.length < places.folders.length - foldersHere.length;
  const mayLoad = isTrusted && !isDistrusted;
  const isLoaded =
    mayLoad && widening.length === 0 && !layers.some(hasProfiles) && !(lacksFolders && hooks.length > 0);

  const loadedRules = new Set(isLoaded ? rulesHere.map(({ text }) => text) : []);
  const rules = new Map(rulesIn(places.folders).map((file) => [file.text, file]));
  const hasRoles = !isLoaded && foldersHere.some((folder) => existsSync(join(folder, 'agents')));
  const missing = onlyInMain(places);
  const warnings = [
    widening.length > 0 &&
      `A repository cannot widen what Codex may do, so these of its settings are left out: ${listed('what')}. To have them, use ${listed('way')}.`,
    hasRoles &&
      "The roles in .codex/agents are not loaded, as only a part of this repository's settings holds.",
    missing.length > 0 &&
      `This worktree lacks the main checkout's ${missing.join(' and ')}. Commit them, or name them in \`copy\` under [worktrees] in config.toml.`,
    hooks.some(({ state }) => !state.trusted_hash && state.enabled !== false) &&
      'This repository has hooks that Codex runs only once you have reviewed them, with /hooks in `codex`.',
  ];
  return {
    kept: merge(
      kept,
      isLoaded && leftOut.length > 0 ? ownWorkspace(confinement) : {},
      withTrust(cwd, places, isLoaded),
    ),
    hooks: isLoaded ? [] : hooks.filter((hook) => !isApproving(hook)),
    rules: [...rules.values()].filter(({ text }) => !loadedRules.has(text) && /forbidden|prompt/.test(text)),
    instructions: mayLoad && !isLoaded ? agentsFiles(places.here, merge(own, kept)) : [],
    warnings: isTrusted ? warnings.filter((text) => text !== false) : [],
  };
}

/** Skills and roles, which Codex takes only from the directory itself. */
function onlyInMain({ here, inMain }: ConfigFolders): string[] {
  const has = (directories: string[], name: string) =>
    directories.some((directory) => existsSync(join(directory, name)));
  return ['.codex/skills', '.codex/agents', '.agents/skills'].filter(
    (name) => has(inMain, name) && !has(here, name),
  );
}

/** Codex passes over these where it is told not to trust a directory. */
function agentsFiles(directories: string[], config: Table): string[] {
  const names = ['AGENTS.override.md', 'AGENTS.md', ...listAt(config, 'project_doc_fallback_filenames')];
  const limit = Number(config.project_doc_max_bytes ?? AGENTS_MD_LENGTH);
  return directories.flatMap((directory) => {
    const text = names.map((name) => readText(join(directory, name))?.slice(0, limit)).find(Boolean);
    return text ? `# AGENTS.md instructions for ${directory}\n\n${text}` : [];
  });
}
