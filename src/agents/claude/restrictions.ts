/**
 * Whatever restricts a repository must hold in its worktrees and subfolders and without trust, and the
 * repository's own files must undo none of it. These are the settings that see to that.
 */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Environment } from '../../system/environment.ts';
import { type PathContext, restatedPath, restatedRule } from './path-rules.ts';
import { type Fields, listAt, type SettingsFiles, valueAt, withValue } from './settings-files.ts';

export interface SettingsStack extends SettingsFiles {
  environment: Environment;
  /** Claude Code loads the directory's settings. */
  isLoaded: boolean;
  /** An administrator's settings, which are known only once Claude Code runs. */
  managed: Fields;
}

type Restate = (entry: unknown, place: string | null, context: PathContext) => unknown[];

/** Claude Code would discard all of Reeve's settings for one entry that it cannot read. */
const each =
  <T>(
    schema: z.ZodType<T>,
    restate = (entry: T, _place: string | null, _vantage: PathContext): unknown[] => [entry],
  ): Restate =>
  (entry, place, context) => {
    const { data } = schema.safeParse(entry);
    return data === undefined ? [] : restate(data, place, context);
  };
const Name = z.string().min(1);
const Names = z.union([Name, z.array(Name).min(1)]);
const PathRule = z.union([Name, z.looseObject({ path: Names })]);
const HostRule = z.union([Name, z.looseObject({ domain: Names })]);
/** Masking lets a secret out to some hosts, which is not for a repository to choose. */
const Secret = z.object({ mode: z.string().transform(() => 'deny') });

const pathRule = each(PathRule, (rule, place, context) =>
  typeof rule === 'string'
    ? restatedPath(rule, place, context)
    : [rule.path]
        .flat()
        .flatMap((one) => restatedPath(one, place, context).map((path) => ({ ...rule, path }))),
);

/** Lists that only forbid. Claude Code joins those of all its sources. */
const LISTS: Record<string, Restate> = {
  'permissions.deny': each(Name, restatedRule),
  'permissions.ask': each(Name, restatedRule),
  'sandbox.filesystem.denyRead': each(Name, restatedPath),
  'sandbox.filesystem.denyWrite': each(Name, restatedPath),
  'sandbox.filesystem.deny': pathRule,
  'sandbox.filesystem.ask': pathRule,
  'sandbox.network.deniedDomains': each(Name),
  'sandbox.network.deny': each(HostRule),
  'sandbox.network.ask': each(HostRule),
  'sandbox.credentials.envVars': each(Secret.extend({ name: z.string().regex(/^[A-Za-z_]\w*$/) })),
  'sandbox.credentials.files': each(Secret.extend({ path: Name }), (secret, place, context) =>
    restatedPath(secret.path, place, context).map((path) => ({ ...secret, path })),
  ),
  deniedMcpServers: each(
    z.union([
      z.object({ serverName: z.string().regex(/^[\w-]+$/) }),
      z.object({ serverUrl: Name }),
      z.object({ serverCommand: z.array(z.string()).min(1) }),
    ]),
  ),
  disabledMcpjsonServers: each(Name),
};

/** Switches that restrict when they are set so. */
const OPT_INS: Fields = {
  'permissions.disableBypassPermissionsMode': 'disable',
  'permissions.disableAutoMode': 'disable',
  disableAutoMode: 'disable',
  'permissions.blockReadsOutsideWorkingDirectories': true,
  'permissions.blockWritesOutsideWorkingDirectories': true,
  'sandbox.enabled': true,
  'sandbox.failIfUnavailable': true,
  'sandbox.allowUnsandboxedCommands': false,
  'sandbox.network.strictAllowlist': true,
  disableSkillShellExecution: true,
  disableClaudeAiConnectors: true,
  disableWorkflows: true,
  disableArtifact: true,
  'env.CLAUDE_CODE_SUBPROCESS_ENV_SCRUB': '1',
};

/** Switches that restrict until they are turned on. */
const OPT_OUTS = ['disableAllHooks', 'sandbox.autoAllowBashIfSandboxed'];
export const SANDBOX_OPT_OUTS = [
  ...['enableWeakerNestedSandbox', 'enableWeakerNetworkIsolation', 'allowNestedUserNamespaces'],
  ...['allowAppleEvents', 'allowNewRepositories', 'filesystem.disabled'],
  ...['network.allowAllUnixSockets', 'network.allowLocalBinding'],
].map((key) => `sandbox.${key}`);

export function restrictionsFor(stack: SettingsStack): Fields {
  const lists = Object.entries(LISTS).map(
    ([key, restate]) => [key, missingFrom(key, restate, stack)] as const,
  );
  const entries = [...lists.filter(([, list]) => list.length > 0), ...pinnedSwitches(stack)];
  return entries.reduce<Fields>((fields, [key, value]) => withValue(fields, key, value), {});
}

/** What Claude Code does not have already. */
function missingFrom(key: string, restate: Restate, stack: SettingsStack): unknown[] {
  const { user, managed, files, isLoaded } = stack;
  const sources = [
    ...files.map(({ fields, place, isFound }) => ({ fields, place, isKnown: isLoaded && isFound })),
    ...[user, managed].map((fields) => ({ fields, place: null, isKnown: true })),
  ];
  const missing = sources.flatMap(({ fields, place, isKnown }) =>
    listAt(fields, key).flatMap((entry) => {
      const restated = restate(entry, place, stack);
      if (!isKnown) return restated;
      const isFromHere = place === null || place === stack.cwd;
      return isFromHere && restated.length === 1
        ? []
        : restated.filter((one) => !isDeepStrictEqual(one, entry));
    }),
  );
  return [...new Map(missing.map((entry) => [JSON.stringify(entry), entry])).values()];
}

function pinnedSwitches(stack: SettingsStack): (readonly [string, unknown])[] {
  const { user, files, isLoaded } = stack;
  const valuesOf = (key: string, isPersonal: boolean): unknown[] =>
    files
      .filter((file) => file.isPersonal === isPersonal)
      .map(({ fields }) => valueAt(fields, key))
      .filter((value) => value !== undefined);
  const optIns = Object.entries(OPT_INS).filter(([key, strict]) => {
    const [local, shared] = [valuesOf(key, true), valuesOf(key, false)];
    if (local.length > 0 && isLoaded) return local.includes(strict);
    return [...local, ...shared].includes(strict) || (shared.length > 0 && valueAt(user, key) === strict);
  });
  const optOuts = [...OPT_OUTS, ...(hasOwnSandbox(stack) ? SANDBOX_OPT_OUTS : [])].filter((key) => {
    const [local] = valuesOf(key, true);
    const isWanted = isLoaded && local !== undefined ? local : local !== false && valueAt(user, key);
    return !isWanted && (valuesOf(key, false).some(Boolean) || Boolean(valueAt(user, key)));
  });
  return [...optIns, ...optOuts.map((key) => [key, false] as const)];
}

/** The person's settings that are in force, strongest first. */
export function personalSettings({ managed, files, user, isLoaded }: SettingsStack): Fields[] {
  const local = files.filter((file) => isLoaded && file.isPersonal && (file.isFound || file.isLeftBehind));
  return [managed, ...local.map(({ fields }) => fields), user];
}

/** The repository's settings that are loaded. */
export function sharedSettings({ files, isLoaded }: SettingsStack): Fields[] {
  return files.filter((file) => isLoaded && file.isFound && !file.isPersonal).map(({ fields }) => fields);
}

export function hasOwnSandbox(stack: SettingsStack): boolean {
  const values = personalSettings(stack).map((fields) => valueAt(fields, 'sandbox.enabled'));
  return values.find((value) => value !== undefined) === true;
}
