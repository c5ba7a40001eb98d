import { readdirSync } from 'node:fs';
import { resolvePaths } from '../../src/config/paths.ts';
import type { World } from '../rig/world.ts';

export function runningServers(world: World): number[] {
  return world.processes().flatMap(({ pid, command }) => (/opencode\S* serve/.test(command) ? [pid] : []));
}

/** Each server that was ever started has left a log. */
export function serversStarted(world: World): number {
  return readdirSync(resolvePaths(world.env).logs).filter((name) => name.startsWith('opencode-')).length;
}

export async function noticesOf(world: World, name: string): Promise<string[]> {
  return (await world.items(name)).flatMap(({ kind, text }) => (kind === 'notice' ? [text] : []));
}
