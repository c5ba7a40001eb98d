/** What a confined command may write, and what it may never write or read. The same for every agent. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Paths, resolvePaths, xdg } from '../config/paths.ts';
import { needsFile, STAND_IN_TEXTS } from '../git/placeholders.ts';
import type { Mode } from '../model/session.ts';
import { SANDBOX_GUARDED, SANDBOX_WATCHED } from '../model/settings-names.ts';
import { type Environment, homeOf, pick } from '../system/environment.ts';
import { entriesIn, readText } from '../system/files.ts';
import { isAtOrInside, isInside, realPath, realPaths } from '../system/real-path.ts';
import { gitPlacesOf, type StandIn } from './git-places.ts';
import { foldersLoadedFrom, readSessionFolders } from './session-folders.ts';

/** All paths are absolute. Whoever runs the command adds a folder for temporary files. */
export interface Boundary {
  writable: string[];
  /** Inside those, and never to be written. Some do not exist, and must not come to. */
  readOnly: string[];
  /** The same, but an empty placeholder would break git. Make those that are missing, and then treat them as `readOnly`. */
  standIns: StandIn[];
  /** Neither read nor written. */
  hidden: string[];
}

const SETTINGS_VARIABLES = [
  ...['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'OPENCODE_CONFIG', 'OPENCODE_CONFIG_DIR'],
  ...['QWEN_HOME', 'COPILOT_HOME'],
];
/** It is searched before each command, so a large tree gets only its upper folders looked at. */
const FOLDERS_SEARCHED = 400;

/** `environment` is the session's, and `reeve` says where the supervisor keeps its files. */
export function boundaryOf(
  cwd: string,
  { access, addDirs }: Pick<Mode, 'access' | 'addDirs'>,
  environment: Environment,
  reeve: Pick<Paths, 'state' | 'sockets' | 'config' | 'hosts' | 'agentFiles'> = resolvePaths(),
): Boundary {
  const hidden = realPaths([reeve.state, reeve.sockets, reeve.config, reeve.hosts]);
  if (access === 'read-only') return { writable: [], readOnly: [], standIns: [], hidden };

  const roots = realPaths([cwd, ...addDirs]);
  const repositories = roots.map((root) => gitPlacesOf(root, environment));
  // An added folder opens nothing beyond itself, so only the session's own repository takes commits from below.
  const writable = realPaths([...roots, ...(repositories[0]?.writable ?? [])]).filter(
    (path) => !hidden.some((place) => isAtOrInside(path, place)),
  );
  const isExposed = (path: string) =>
    [path, realPath(path) ?? path].some((form) => writable.some((root) => isAtOrInside(form, root)));
  const personal = personalPlaces(environment);
  const standIns = [...repositories.flatMap((each) => each.standIns), ...personal.standIns].filter(
    ({ path }) => isExposed(path),
  );
  const sessionFolders = [cwd, ...readSessionFolders(reeve.agentFiles)];
  const guarded = [
    ...roots.flatMap(settingsUnder),
    ...roots
      .flatMap((root) => foldersLoadedFrom(root, sessionFolders))
      .flatMap((folder) => SANDBOX_GUARDED.map((name) => join(folder, name))),
    ...repositories.flatMap((each) => each.readOnly),
    ...standIns.map(({ path }) => path).filter(existsSync),
    ...personal.readOnly,
    ...hidden,
  ];
  return {
    writable,
    // A project may itself lie inside such a folder.
    readOnly: [...new Set(guarded)].filter(
      (path) => isExposed(path) && !roots.slice(0, 1).some((root) => isInside(root, path)),
    ),
    standIns: standIns.filter(({ path, text }) => !existsSync(path) || readText(path) === text),
    hidden,
  };
}

/**
 * In the terms of Anthropic's sandbox runtime, which Claude Code has built in. On Linux it keeps the place of a
 * missing path with an empty file, but with an empty folder if a path below that is named too. Git ignores those.
 */
export function runtimeRules({ writable, readOnly, hidden }: Boundary) {
  const denyWrite = readOnly.flatMap((path) =>
    existsSync(path) || needsFile(path) ? [path] : [path, join(path, 'none')],
  );
  return { allowWrite: writable, denyWrite, denyRead: hidden };
}

/** Those of the root whether they exist or not, and the settings and repositories that its subfolders have. */
function settingsUnder(root: string): string[] {
  const isRepository = existsSync(join(root, '.git', 'HEAD'));
  const further = SANDBOX_WATCHED.filter((name) => existsSync(join(root, name.replace(/\/.*/, ''))));
  const found = [...SANDBOX_GUARDED, ...further, ...(isRepository ? [] : ['.git'])].map((name) =>
    join(root, name),
  );
  const folders = [root];
  for (const folder of folders) {
    for (const entry of entriesIn(folder)) {
      const path = join(folder, entry.name);
      if (entry.name === '.git' || SANDBOX_GUARDED.includes(entry.name)) {
        if (folder !== root) found.push(path);
      } else if (entry.isDirectory() && entry.name !== 'node_modules' && folders.length < FOLDERS_SEARCHED) {
        folders.push(path);
      }
    }
  }
  return found;
}

/** They matter where a session may write the home directory, or a part of it. */
function personalPlaces(environment: Environment): Pick<Boundary, 'readOnly' | 'standIns'> {
  const home = realPath(homeOf(environment)) ?? homedir();
  const config = xdg(environment, 'XDG_CONFIG_HOME', '.config');
  const startUp = ['.bashrc', '.bash_profile', '.profile', '.zshrc', '.zshenv', '.zprofile', '.ssh'];
  return {
    readOnly: [
      ...[...SANDBOX_GUARDED, '.claude.json', '.copilot'].map((name) => join(home, name)),
      join(environment.GEMINI_CLI_HOME || home, '.gemini'),
      ...startUp.map((name) => join(home, name)).filter(existsSync),
      ...['opencode', 'git', 'reeve'].map((name) => join(config, name)),
      join(xdg(environment, 'XDG_DATA_HOME', '.local/share'), 'opencode'),
      join(xdg(environment, 'XDG_CACHE_HOME', '.cache'), 'opencode'),
      ...Object.values(pick(environment, SETTINGS_VARIABLES)).filter((path) => path.startsWith('/')),
    ],
    standIns: [{ path: join(home, '.gitconfig'), text: STAND_IN_TEXTS.config }],
  };
}
