import type { Mode } from '../../model/session.ts';
import type { Launch } from '../../system/processes.ts';
import { SANDBOXES } from './settings.ts';

/** Has `codex sandbox` run a program with the limits that a thread in this mode has. */
export function inSandbox(codex: string, launch: Launch, { access, addDirs, network }: Mode): Launch {
  // JSON's strings, lists and booleans are valid TOML.
  const overrides = Object.entries({
    sandbox_mode: SANDBOXES[access],
    'sandbox_workspace_write.writable_roots': addDirs,
    'sandbox_workspace_write.network_access': network,
  }).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]);
  return {
    ...launch,
    executable: codex,
    args: ['sandbox', ...overrides, '--', launch.executable, ...launch.args],
  };
}
