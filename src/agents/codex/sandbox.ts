import { randomUUID } from 'node:crypto';
import { execa } from 'execa';
import { describeError } from '../../model/problem.ts';
import { modeFrom } from '../../model/session.ts';
import { excludesVariables } from '../../sandbox/git-excludes.ts';
import { quoted } from '../../system/command-line.ts';
import type { Environment } from '../../system/environment.ts';
import { lastLine } from '../../system/lines.ts';
import type { Launch } from '../../system/processes.ts';
import type { CheckMode } from '../contract.ts';
import { bounded, confine, confinementOf, SANDBOXES } from './config/confinement.ts';
import { readOwnConfig } from './config/home.ts';
import { narrow } from './config/narrowing.ts';
import { configIn, placesOf, withTrust } from './config/repository.ts';
import { asFlags, merge, type Table, tableAt, without } from './config/tables.ts';
import { withPatternLists } from './config/variables.ts';
import { placeholdersFor } from './held-placeholders.ts';

const PROBE_WAIT_MS = 10_000;

/**
 * Has `codex sandbox` run a program with the limits that a thread in this mode has. Of a repository's settings,
 * only its restrictions count.
 */
export function inSandbox(codex: string, launch: Launch, mode: CheckMode): Launch {
  const { cwd = process.cwd(), environment } = launch;
  const own = readOwnConfig(environment);
  const places = placesOf(cwd, own, environment);
  const ofSession = placesOf(mode.sessionCwd ?? cwd, own, environment);
  const layers = [...new Set([...ofSession.folders, ...places.folders])].map(configIn);
  const { kept } = narrow(own, layers, false);
  const settings = { ...mode, effort: undefined };
  const session = randomUUID();
  const confinement = bounded(confinementOf(own, kept, layers, {}), settings, { session, cwd, environment });
  const limits = confine(confinement, settings, session, false);
  const roots = Object.fromEntries(mode.addDirs.map((directory) => [directory, true]));
  const sandbox: Table =
    limits.type === 'profile'
      ? {
          default_permissions: limits.name,
          permissions: limits.profile && {
            [limits.name]: merge(without(limits.profile, 'credentials'), { workspace_roots: roots }),
          },
        }
      : {
          sandbox_mode: SANDBOXES[mode.access],
          sandbox_workspace_write: {
            ...tableAt(kept, 'sandbox_workspace_write'),
            writable_roots: mode.addDirs,
            network_access: mode.network,
          },
        };
  // Its `set` holds values, which do not belong in arguments. Codex finds those by itself.
  const policy = without(tableAt(merge(withPatternLists(own), kept), 'shell_environment_policy'), 'set');
  const overrides = merge(withTrust(cwd, places, false), { shell_environment_policy: policy }, sandbox);
  const argsFor = (...words: string[]) => [
    'sandbox',
    ...asFlags(overrides),
    '--',
    ...words,
    launch.executable,
    ...launch.args,
  ];
  const bounds = mode.access === 'workspace' && confinement.bounds;
  if (!bounds) return { ...launch, executable: codex, args: argsFor() };
  const { around, sweep } = placeholdersFor(bounds);
  const variables = Object.entries(
    bounds.excludes ? excludesVariables(bounds.excludes.folder, environment) : {},
  );
  const line = quoted(
    codex,
    ...argsFor('/usr/bin/env', ...variables.map(([name, value]) => `${name}=${value}`)),
  );
  // At a time limit the whole group gets the signal, and the shell has yet to sweep.
  const script = `trap : TERM; ${around(line)}; status=$?; ${sweep}; exit $status`;
  return { ...launch, executable: '/bin/sh', args: ['-c', script] };
}

/** From confining one command: the cause and what to do about it, or null if it works. Never rejects. */
export async function probeSandbox(codex: string, environment: Environment): Promise<string | null> {
  const probe = { executable: '/bin/sh', args: ['-c', ':'], cwd: '/', environment };
  try {
    const { args } = inSandbox(codex, probe, modeFrom({ access: 'read-only' }, ''));
    const options = { cwd: '/', env: environment, extendEnv: false, timeout: PROBE_WAIT_MS, reject: false };
    const { failed, stderr, shortMessage } = await execa(codex, args, { ...options, stdin: 'ignore' });
    if (!failed) return null;
    const remedy =
      process.platform === 'linux'
        ? 'It needs user namespaces, which a container or AppArmor may forbid.'
        : 'Start Reeve outside of any other sandbox.';
    return `Codex's sandbox cannot start a command here (${lastLine(stderr || shortMessage || '')}). ${remedy}`;
  } catch (error) {
    return describeError(error);
  }
}
