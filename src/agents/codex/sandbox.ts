import { randomUUID } from 'node:crypto';
import type { Mode } from '../../model/session.ts';
import type { Launch } from '../../system/processes.ts';
import { confine, confinementOf, SANDBOXES } from './config/confinement.ts';
import { readOwnConfig } from './config/home.ts';
import { narrow } from './config/narrowing.ts';
import { configIn, placesOf, withTrust } from './config/repository.ts';
import { asFlags, merge, type Table, tableAt, without } from './config/tables.ts';
import { withPatternLists } from './config/variables.ts';

/**
 * Has `codex sandbox` run a program with the limits that a thread in this mode has. Of a repository's settings,
 * only its restrictions count.
 */
export function inSandbox(codex: string, launch: Launch, mode: Mode): Launch {
  const { cwd = process.cwd(), environment } = launch;
  const own = readOwnConfig(environment);
  const places = placesOf(cwd, own, environment);
  const layers = places.folders.map(configIn);
  const { kept } = narrow(own, layers, false);
  const limits = confine(
    confinementOf(own, kept, layers, {}),
    { ...mode, effort: undefined },
    randomUUID(),
    false,
  );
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
  return {
    ...launch,
    executable: codex,
    args: ['sandbox', ...asFlags(overrides), '--', launch.executable, ...launch.args],
  };
}
