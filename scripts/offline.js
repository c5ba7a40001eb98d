import { spawnSync } from 'node:child_process';

const WITH_LOOPBACK = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/**
 * Wraps a command so that it runs in a network namespace with only loopback, where the
 * machine allows one. Real agents run under the tests, and must not be able to call out.
 * @param {[string, ...string[]]} command
 * @returns {[string, ...string[]]}
 */
export function offline(command) {
  for (const flags of [['--net'], ['--net', '--map-root-user']]) {
    const prefix = [...flags, ...WITH_LOOPBACK];
    if (spawnSync('unshare', [...prefix, 'true']).status === 0) return ['unshare', ...prefix, ...command];
  }
  console.error(
    'No network namespace is available here; the agents are kept offline by their settings alone.',
  );
  return command;
}
