/**
 * Permission profiles. A sandbox mode replaces the one in force, with its deny entries, so Reeve's access flags
 * become variants of it instead.
 */
import { leavesOf, merge, type Table, tableAt, tableWith, textAt, valueAt, without } from './tables.ts';

export const ROOTS = ':workspace_roots';
const OWN_PLACES = [ROOTS, ':tmpdir', ':slash_tmp'];

export function hasProfiles(config: Table): boolean {
  return 'permissions' in config || 'default_permissions' in config;
}

/** With all that it extends merged in, down to a built-in one. Null unless the config defines it. */
export function flatProfile(config: Table, name: string | undefined, seen: string[] = []): Table | null {
  if (!name || seen.includes(name) || !valueAt(config, 'permissions', name)) return null;
  const profile = withPathTables(tableAt(config, 'permissions', name));
  const parent = flatProfile(config, textAt(profile, 'extends'), [...seen, name]);
  return parent ? merge(parent, without(profile, 'extends')) : profile;
}

/** `path = "read"` is short for `path."." = "read"`. Only in the long form does it merge with entries below it. */
function withPathTables(profile: Table): Table {
  const access = textAt(profile, 'filesystem', ROOTS);
  return access ? merge(profile, { filesystem: { [ROOTS]: { '.': access } } }) : profile;
}

function entriesOf(profile: Table): [string[], unknown][] {
  return leavesOf(tableAt(profile, 'filesystem')).filter(([, access]) => typeof access === 'string');
}

function isDenial([, access]: [string[], unknown]): boolean {
  return access !== 'read' && access !== 'write';
}

export function deniedPaths(profile: Table): string[][] {
  return entriesOf(profile)
    .filter(isDenial)
    .map(([path]) => path);
}

export function withEntries(profile: Table, entries: [string[], unknown][]): Table {
  return merge(profile, ...entries.map(([path, access]) => tableWith(['filesystem', ...path], access)));
}

export function mayWrite(profile: Table): boolean {
  const isTakenBack = (valueAt(profile, 'filesystem', ROOTS, '.') ?? 'write') !== 'write';
  return (
    (profile.extends === ':workspace' && !isTakenBack) ||
    entriesOf(profile).some(([, access]) => access === 'write')
  );
}

/** What full access would undo, beyond the limit on writing that it is meant to lift. */
export function limitsOf(profile: Table): string[] {
  const paths = entriesOf(profile)
    .filter(
      (entry) => isDenial(entry) || (entry[1] === 'read' && entry[0][0] === ROOTS && entry[0][1] !== '.'),
    )
    .map(([path]) => `protects ${path.filter((part) => part !== ROOTS).join('/')}`);
  const readsAll = profile.extends || valueAt(profile, 'filesystem', ':root');
  const limitsHosts = Object.keys(tableAt(profile, 'network', 'domains')).length > 0;
  return [...paths, ...(readsAll ? [] : ['limits reading']), ...(limitsHosts ? ['limits the network'] : [])];
}

export function variantOf(profile: Table, writes: boolean, network: boolean): Table {
  const online = merge(profile, { network: { enabled: network } });
  if (writes === mayWrite(profile)) return online;
  if (writes) return withEntries(online, [[[ROOTS, '.'], 'write']]);
  return withoutWrites({ ...online, extends: profile.extends && ':read-only' }, () => true);
}

function withoutWrites(profile: Table, isTaken: (path: string[]) => boolean): Table {
  const taken = entriesOf(profile).filter(([path, access]) => access === 'write' && isTaken(path));
  return withEntries(
    profile,
    taken.map(([path]) => [path, 'read']),
  );
}

/** The profile that stands for the person's `sandbox_workspace_write`. */
export function workspaceProfile(config: Table): Table {
  const own = tableAt(config, 'sandbox_workspace_write');
  const filesystem = {
    ...(own.exclude_tmpdir_env_var === true && { ':tmpdir': 'read' }),
    ...(own.exclude_slash_tmp === true && { ':slash_tmp': 'read' }),
  };
  return { extends: ':workspace', filesystem, network: { enabled: own.network_access === true } };
}

/** Adds what a repository's profile forbids to the person's, and nothing that it allows. */
export function restrictedBy(own: Table, theirs: Table): Table {
  const entries = entriesOf(theirs);
  // A more specific entry wins, so even `read` could open a path below one that the person denies.
  const readsAll = own.extends && !entriesOf(own).some(isDenial);
  const withDenials = (profile: Table) => withEntries(profile, entries.filter(isDenial));
  const deniedHosts = Object.entries(tableAt(theirs, 'network', 'domains')).filter(
    ([, rule]) => rule === 'deny',
  );
  const network = deniedHosts.length > 0 ? { network: { domains: Object.fromEntries(deniedHosts) } } : {};
  if (!readsAll) return withDenials(merge(own, network));
  if (theirs.extends) {
    const readOnly = entries.filter(([, access]) => access === 'read');
    return withDenials(withEntries(merge(own, network), readOnly));
  }
  // It lists all that may be read. Of its places to write, only those stay that the person's has too.
  const isOwnPlace = ([place = '', below = '.']: string[]) =>
    own.extends === ':workspace' &&
    OWN_PLACES.includes(place) &&
    below === '.' &&
    !valueAt(own, 'filesystem', place);
  const listed = withoutWrites({ filesystem: tableAt(theirs, 'filesystem') }, (path) => !isOwnPlace(path));
  const readOnly = entriesOf(own).filter(([[place], access]) => place === ROOTS && access === 'read');
  return withEntries(merge(listed, { network: own.network }, network), readOnly);
}
