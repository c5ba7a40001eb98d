import type { World } from '../rig/world.ts';

export const AGENTS = ['codex', 'claude', 'opencode'] as const;
export type Victim = 'supervisor' | 'dashboard' | (typeof AGENTS)[number];

const COMMANDS: Record<Victim, RegExp> = {
  supervisor: /reeve\.js daemon run/,
  dashboard: /reeve\.js $/,
  codex: /app-server/,
  claude: /stream-json/,
  opencode: /opencode\S* serve/,
};

/** Kills one process of this world, if the victim has any just now. Codex has two: a launcher, and the server. */
export function kill(world: World, victim: Victim, pick: (pids: number[]) => number): boolean {
  const pids = world.processes().flatMap(({ pid, command }) => (COMMANDS[victim].test(command) ? pid : []));
  try {
    return pids.length > 0 && process.kill(pick(pids), 'SIGKILL');
  } catch {
    // It ended by itself just now.
    return false;
  }
}
