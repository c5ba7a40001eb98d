/** How a thread is confined, from Reeve's settings, the person's config and what their repository takes away. */
import { z } from 'zod';
import { Problem } from '../../../model/problem.ts';
import type { Access, Settings } from '../../../model/session.ts';
import { type Bounds, boundedVariant, boundsOf, type Place } from './boundary.ts';
import {
  flatProfile,
  hasProfiles,
  limitsOf,
  mayWrite,
  restrictedBy,
  variantOf,
  workspaceProfile,
} from './permission-profile.ts';
import { listAt, merge, type Table, tableAt, textAt, valueAt } from './tables.ts';

export const SANDBOXES: Record<Access, string> = {
  'read-only': 'read-only',
  workspace: 'workspace-write',
  full: 'danger-full-access',
};
const BUILT_IN: Record<Access, string> = {
  'read-only': ':read-only',
  workspace: ':workspace',
  full: ':danger-full-access',
};
const NARROWEST_FIRST: Access[] = ['read-only', 'workspace', 'full'];

/** What an administrator has laid down. Codex enforces it, so it only keeps Reeve's defaults within bounds. */
export const Requirements = z.object({
  allowedApprovalPolicies: z.array(z.unknown()).nullish(),
  allowedSandboxModes: z.array(z.string()).nullish(),
  allowedPermissionProfiles: z.record(z.string(), z.boolean()).nullish(),
  defaultPermissions: z.string().nullish(),
  allowManagedHooksOnly: z.boolean().nullish(),
  featureRequirements: z.record(z.string(), z.boolean()).nullish(),
});
export type Requirements = z.infer<typeof Requirements>;

export interface Confinement {
  /** Where no flag says otherwise. */
  access: Access;
  /** The person's permission profile, or their administrator's. */
  name: string | undefined;
  /** What that holds, with the repository's restrictions. Null if there is none, or if it cannot be varied. */
  profile: Table | null;
  /** The repository restricts paths or hosts. */
  isRestricted: boolean;
  /** As `sandbox_workspace_write`. */
  workspace: Table;
  /** An administrator has not laid down which profiles there may be. */
  canVary: boolean;
  /** What `--sandbox` adds, if the thread is loaded for that. */
  bounds?: Bounds;
}

/** `kept` is what holds of the repository's `layers`. */
export function confinementOf(own: Table, kept: Table, layers: Table[], required: Requirements): Confinement {
  const chosen = textAt(own, 'default_permissions') ?? required.defaultPermissions ?? undefined;
  const name = chosen?.startsWith(':') ? undefined : chosen;
  const config = merge(own, kept);
  const ownProfile = flatProfile(own, name);
  const theirNames = layers.map((layer) => textAt(layer, 'default_permissions'));
  const theirs = layers
    .map((layer, index) => {
      const upToIt = merge(own, ...layers.slice(0, index + 1));
      return hasProfiles(layer) ? flatProfile(upToIt, textAt(upToIt, 'default_permissions')) : null;
    })
    .filter((profile) => profile !== null);
  const restricting = theirs.filter((profile) => limitsOf(profile).length > 0);
  const isRestricted = restricting.length > 0;
  const canVary = !required.allowedPermissionProfiles && Boolean(ownProfile || !name);
  const base = ownProfile ?? (isRestricted ? workspaceProfile(config) : null);

  const ownAccess = name
    ? accessOf(ownProfile)
    : (accessNamed(chosen ?? textAt(own, 'sandbox_mode')) ?? 'workspace');
  const ceilings = [
    ownAccess,
    ...[textAt(kept, 'sandbox_mode'), ...theirNames].map(accessNamed),
    ...theirs.map(accessOf),
    required.allowedSandboxModes?.map(accessNamed).sort(byWidth).at(-1),
  ];
  return {
    access: NARROWEST_FIRST.find((access) => ceilings.includes(access)) ?? ownAccess,
    name,
    profile: canVary && base ? restricting.reduce(restrictedBy, base) : null,
    isRestricted,
    workspace: tableAt(config, 'sandbox_workspace_write'),
    canVary,
  };
}

/** With the bounds that these settings need, if any. */
export function bounded(confinement: Confinement, settings: Settings, place: Place): Confinement {
  const { profile, workspace, canVary } = confinement;
  if (!settings.sandbox || !canVary) return confinement;
  const base = profile ?? workspaceProfile({ sandbox_workspace_write: workspace });
  return { ...confinement, bounds: boundsOf(base, furtherRoots(confinement, settings), place) };
}

/** Whether these settings need bounds that the thread was not loaded with. */
export function lacksBounds(confinement: Confinement, settings: Settings): boolean {
  const { bounds, canVary } = confinement;
  if (!settings.sandbox || !canVary) return false;
  return !bounds || furtherRoots(confinement, settings).some((root) => !bounds.addDirs.includes(root));
}

function furtherRoots({ name, workspace }: Confinement, { addDirs = [] }: Settings): string[] {
  return name ? addDirs : [...listAt(workspace, 'writable_roots'), ...addDirs];
}

function accessOf(profile: Table | null): Access {
  return !profile || mayWrite(profile) ? 'workspace' : 'read-only';
}

function accessNamed(name: string | undefined): Access | undefined {
  return NARROWEST_FIRST.find((access) => name === SANDBOXES[access] || name === BUILT_IN[access]);
}

function byWidth(a: Access | undefined, b: Access | undefined): number {
  return NARROWEST_FIRST.indexOf(a ?? 'read-only') - NARROWEST_FIRST.indexOf(b ?? 'read-only');
}

export type Confined =
  /** `profile` defines it, unless it is the person's own as it stands. */
  | { type: 'profile'; name: string; profile?: Table; addDirs: string[] }
  | { type: 'sandbox'; access: Access; policy: object };

/** Variants carry the session's id, so that no file of a repository's can add to one. */
function variantName(session: string, writes: boolean, network: boolean, isBounded = false): string {
  const words = [
    'reeve',
    isBounded && 'sandbox',
    writes ? 'workspace' : 'read-only',
    network && 'network',
    session,
  ];
  return words.filter(Boolean).join('-');
}

/** A thread can switch only to a profile that it was loaded with. */
export function allVariants({ profile, bounds }: Confinement, session: string): Table {
  const permissions: Table = {};
  for (const writes of [true, false]) {
    for (const network of [true, false]) {
      if (profile) permissions[variantName(session, writes, network)] = variantOf(profile, writes, network);
      if (bounds)
        permissions[variantName(session, writes, network, true)] = boundedVariant(bounds, writes, network);
    }
  }
  return profile || bounds ? { permissions } : {};
}

/**
 * Throws if these settings would drop a restriction. Without `mayUseName`, a variant is chosen even where the
 * person's profile would do.
 */
export function confine(
  confinement: Confinement,
  settings: Settings,
  session: string,
  mayUseName = true,
): Confined {
  const { name, profile, isRestricted, workspace, bounds } = confinement;
  const { access = confinement.access, addDirs = [] } = settings;
  const whose = name
    ? `Your Codex permission profile "${name}"`
    : "This repository's Codex permission profile";
  if (isRestricted && !profile)
    throw new Problem(
      'usage',
      "This repository's Codex permission profile cannot be added to the one that your administrator requires. Take it out of .codex/config.toml.",
    );
  if (profile && access === 'full' && limitsOf(profile).length > 0)
    throw new Problem(
      'usage',
      `${whose} ${limitsOf(profile)[0]}, which full access would undo. Use \`--access workspace\`, with \`--network\` or \`--add-dir\`.`,
    );
  const writes = access === 'workspace';
  if (bounds && settings.sandbox && access !== 'full') {
    // The network of `sandbox_workspace_write` goes with workspace access alone.
    const network =
      settings.network ??
      ((writes || profile !== null) && valueAt(bounds.base, 'network', 'enabled') === true);
    return {
      type: 'profile',
      name: variantName(session, writes, network, true),
      profile: boundedVariant(bounds, writes, network),
      addDirs: furtherRoots(confinement, settings),
    };
  }
  if (profile && access !== 'full') {
    const ownNetwork = valueAt(profile, 'network', 'enabled') === true;
    const network = settings.network ?? ownNetwork;
    const isAsItStands = !isRestricted && writes === mayWrite(profile) && network === ownNetwork;
    if (name && mayUseName && isAsItStands) return { type: 'profile', name, addDirs };
    return {
      type: 'profile',
      name: variantName(session, writes, network),
      profile: variantOf(profile, writes, network),
      addDirs: furtherRoots(confinement, settings),
    };
  }
  // A managed profile cannot be varied. Codex carries its deny entries over into the read-only sandbox.
  if (name && access === 'workspace') return { type: 'profile', name, addDirs };
  return { type: 'sandbox', access, policy: policyOf(access, workspace, settings) };
}

function policyOf(access: Access, workspace: Table, { network, addDirs = [] }: Settings): object {
  if (access === 'full') return { type: 'dangerFullAccess' };
  if (access === 'read-only') return { type: 'readOnly', networkAccess: network ?? false };
  return {
    type: 'workspaceWrite',
    writableRoots: [...listAt(workspace, 'writable_roots'), ...addDirs],
    networkAccess: network ?? workspace.network_access === true,
    excludeTmpdirEnvVar: workspace.exclude_tmpdir_env_var === true,
    excludeSlashTmp: workspace.exclude_slash_tmp === true,
  };
}
