/** Whether a session has anyway what its repository's wider settings ask for, and otherwise how it can get that. */
import type { Settings } from '../../../model/session.ts';
import { below, isInside, realPath } from '../../../system/real-path.ts';
import { type Confinement, SANDBOXES } from './confinement.ts';
import type { Wider } from './narrowing.ts';
import { listAt, type Table, valueAt } from './tables.ts';

export const OWN_CONFIG = 'your own Codex config';

const WORKSPACE_DEFAULTS = {
  network_access: false,
  writable_roots: [],
  exclude_slash_tmp: false,
  exclude_tmpdir_env_var: false,
};

export interface ConfinedSession {
  cwd: string;
  settings: Settings;
  confinement: Confinement;
}

/** Null if the session has it already. */
export function wayToGet({ key, value }: Wider, session: ConfinedSession): string | null {
  const { settings, confinement } = session;
  const access = settings.access ?? confinement.access;
  const unless = (isGranted: boolean, way: string) => (isGranted ? null : way);
  switch (key) {
    case 'sandbox_mode':
      if (value === SANDBOXES.full) return unless(access === 'full', '`--access full`');
      if (value === SANDBOXES.workspace) return unless(access !== 'read-only', '`--access workspace`');
      return OWN_CONFIG;
    case 'approval_policy':
      if (value === 'never') return unless(settings.approvals === 'never', '`--approvals never`');
      if (value === 'on-request')
        return unless((settings.approvals ?? 'strict') !== 'strict', '`--approvals ask`');
      return OWN_CONFIG;
    case 'sandbox_workspace_write.network_access':
      return unless(access === 'full' || hasNetwork(session), '`--network`');
    case 'sandbox_workspace_write.writable_roots':
      return unless(access === 'full' || mayWriteAll(value, session), '`--add-dir`');
    case 'sandbox_workspace_write.exclude_slash_tmp':
    case 'sandbox_workspace_write.exclude_tmpdir_env_var':
      return unless(access === 'full', OWN_CONFIG);
    default:
      return OWN_CONFIG;
  }
}

/**
 * Goes over a folder that Codex loads with wider settings in it, so that they do not outlast the flag that granted
 * them. The sandbox mode and the approval policy need none, as every thread is given its own.
 */
export function ownWorkspace({ workspace }: Confinement): Table {
  return { sandbox_workspace_write: { ...WORKSPACE_DEFAULTS, ...workspace } };
}

function hasNetwork({ settings, confinement: { profile, workspace } }: ConfinedSession): boolean {
  const own = profile ? valueAt(profile, 'network', 'enabled') : workspace.network_access;
  return settings.network ?? own === true;
}

function mayWriteAll(paths: unknown, { cwd, settings, confinement }: ConfinedSession): boolean {
  const real = (path: string) => realPath(path) ?? path;
  const own = confinement.name ? [] : listAt(confinement.workspace, 'writable_roots');
  const roots = [cwd, ...own, ...(settings.addDirs ?? [])].map(real);
  // Codex keeps these read-only within a writable root.
  const isProtected = (path: string) => /^\.(git|codex|agents)(\/|$)/.test(path);
  const mayWrite = (path: string) =>
    roots.some((root) => path === root || (isInside(path, root) && !isProtected(below(path, root))));
  return Array.isArray(paths) && paths.every((path) => mayWrite(real(String(path))));
}
