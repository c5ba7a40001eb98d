/** A mode's boundary, as settings for Claude Code's own sandbox. */
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { gitDirectoriesOf } from '../../git/layout.ts';
import type { Mode } from '../../model/session.ts';
import { type Boundary, boundaryOf, runtimeRules } from '../../sandbox/boundary.ts';
import { expandHome } from '../../system/environment.ts';
import { restatedPath } from './path-rules.ts';
import { personalSettings, SANDBOX_OPT_OUTS, type SettingsStack } from './restrictions.ts';
import { parseRule } from './rules.ts';
import { Fields, listAt, stringsAt, withValue } from './settings-files.ts';

const SWITCHES: Fields = {
  'sandbox.enabled': true,
  'sandbox.failIfUnavailable': true,
  'sandbox.limits': 'all',
  // The supervisor approves each command, so that deny grants and the ledger see it.
  'sandbox.autoAllowBashIfSandboxed': false,
  ...Object.fromEntries(SANDBOX_OPT_OUTS.map((key) => [key, false])),
};

/** Adds to the lists that `overlay` has, as those hold the person's restrictions. */
export function withSandbox(
  overlay: Fields,
  stack: SettingsStack,
  mode: Mode,
  deniedHosts: string[],
): Fields {
  const { cwd } = stack;
  const opened = openedBy(stack, mode);
  const boundary = boundaryIn(stack, mode);
  const { allowWrite, denyWrite, denyRead } = runtimeRules(boundary);
  const git = gitDirectoriesOf(cwd);
  // Claude Code opens its directories and all of the repository's folder by itself, which only a denial undoes.
  const closed =
    mode.access === 'read-only' ? [cwd, ...opened, ...(git ? [git.common] : [])] : ofMainCheckout(git);
  const configs = boundary.standIns.map(({ path }) => path);
  const lists = {
    'sandbox.filesystem.allowWrite': allowWrite,
    'sandbox.filesystem.denyWrite': [...denyWrite, ...closed, ...configs],
    'sandbox.filesystem.denyRead': denyRead,
    'sandbox.network.deniedDomains': deniedHosts,
  };
  const joined = Object.entries(lists).map(
    ([key, list]) => [key, [...listAt(overlay, key), ...list]] as const,
  );
  return [...Object.entries(SWITCHES), ...joined].reduce(
    (fields, [key, value]) => withValue(fields, key, value),
    overlay,
  );
}

/** With the further paths that the person's own settings open. */
export function boundaryIn(stack: SettingsStack, mode: Mode): Boundary {
  const { cwd, environment } = stack;
  const { access } = mode;
  const boundary = boundaryOf(
    cwd,
    { access, addDirs: openedBy(stack, mode).filter(existsSync) },
    environment,
  );
  // It may delete a `commondir` before any command, and its own placeholder for a denied one would break git.
  // Denying all of the folder outranks every allowed part of it. So the supervisor watches for that file.
  const watched = boundary.standIns.map(({ path }) => path).filter((path) => basename(path) === 'commondir');
  return {
    ...boundary,
    readOnly: boundary.readOnly.filter((path) => !watched.includes(path)),
    standIns: boundary.standIns.filter(({ path }) => !watched.includes(path)),
  };
}

function openedBy(stack: SettingsStack, { addDirs }: Mode): string[] {
  return [...addDirs, ...ownWritablePaths(stack)];
}

function ofMainCheckout(git: ReturnType<typeof gitDirectoriesOf>): string[] {
  if (!git || git.own === git.common) return [];
  const present = ['HEAD', 'index'].map((name) => join(git.common, name)).filter(existsSync);
  const readOnly = [...present, join(git.common, 'modules')];
  return runtimeRules({ writable: [], readOnly, standIns: [], hidden: [] }).denyWrite;
}

/** What the person's own settings let any sandbox of Claude Code's write. No later source can take that out. */
export function ownWritablePaths(stack: SettingsStack): string[] {
  const { cwd, environment } = stack;
  const paths = personalSettings(stack).flatMap((fields) => [
    ...stringsAt(fields, 'permissions.additionalDirectories'),
    ...pathsAt(fields, 'sandbox.filesystem.allowWrite'),
    ...pathsAt(fields, 'sandbox.filesystem.allow'),
    ...editedPaths(fields, 'permissions.allow').filter((path) => /^(\/|~|\.\.)/.test(path)),
  ]);
  // A glob stands for the folder in which it begins.
  const folders = paths.map((path) => path.replace(/\/[^/]*[*?[].*$/, '') || '/');
  return [...new Set(folders.map((path) => resolve(cwd, expandHome(path, environment))))];
}

/** What any settings keep commands from writing, and so may get a placeholder. `overlay` is Reeve's. */
export function deniedPaths(stack: SettingsStack, overlay: Fields): string[] {
  const sources = [overlay, stack.managed, stack.user, ...stack.files.map(({ fields }) => fields)];
  const paths = sources.flatMap((fields) => [
    ...['denyWrite', 'deny', 'ask'].flatMap((key) => pathsAt(fields, `sandbox.filesystem.${key}`)),
    ...['deny', 'ask'].flatMap((key) => editedPaths(fields, `permissions.${key}`)),
  ]);
  return paths
    .map((path) => path.replace(/\/\*\*$/, ''))
    .filter((path) => !/[*?[]/.test(path))
    .flatMap((path) => restatedPath(path, stack.cwd, stack));
}

export function allowedHosts(fields: Fields): string[] {
  const fetched = stringsAt(fields, 'permissions.allow').flatMap(
    (rule) => /^WebFetch\(domain:(.+)\)$/.exec(rule)?.[1] ?? [],
  );
  return [...stringsAt(fields, 'sandbox.network.allowedDomains'), ...fetched];
}

/** An entry is a path, or an object with one or several. */
function pathsAt(fields: Fields, key: string): string[] {
  return listAt(fields, key)
    .flatMap((entry) => Fields.safeParse(entry).data?.path ?? entry)
    .filter((path) => typeof path === 'string');
}

/** In a rule, two slashes begin an absolute path, and one begins at the project. */
function editedPaths(fields: Fields, key: string): string[] {
  return stringsAt(fields, key)
    .map(parseRule)
    .flatMap(({ tool, content }) => (tool === 'Edit' && content ? content.replace(/^\//, '') : []));
}
