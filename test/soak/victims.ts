import { readlinkSync } from 'node:fs';
import type { World } from '../rig/world.ts';

export const AGENTS = ['codex', 'claude', 'opencode'] as const;
export type Victim = 'supervisor' | 'dashboard' | (typeof AGENTS)[number];

/** The orderly ends of a supervisor. */
export const SHUTDOWNS = ['restart', 'restart --now', 'SIGTERM'] as const;
export type Shutdown = (typeof SHUTDOWNS)[number];

const COMMANDS: Record<Victim, RegExp> = {
  supervisor: /reeve\.js daemon run/,
  dashboard: /reeve\.js $/,
  // Its launcher or the server itself.
  codex: /codex\S* app-server/,
  claude: /stream-json/,
  opencode: /opencode\S* serve/,
};

/** The victim's processes in this world. */
export function pidsOf(world: World, victim: Victim): number[] {
  return world.processes().flatMap(({ pid, command }) => (COMMANDS[victim].test(command) ? pid : []));
}

/** Claude Code has a process for each session, so the end of one elsewhere excuses nothing in the talker. */
export function sparesTalkers(world: World, victim: Victim, pid: number): boolean {
  try {
    return victim === 'claude' && readlinkSync(`/proc/${pid}/cwd`) !== world.project;
  } catch {
    return false;
  }
}

/** False if it ended by itself just now. */
export function kill(pid: number): boolean {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
}
