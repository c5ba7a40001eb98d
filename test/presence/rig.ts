import { expect, onTestFinished } from 'vitest';
import { findProcess, isRunning, isSuspended } from '../../src/system/process-table.ts';
import type { World } from '../rig/world.ts';

/** Returns the way to let them go on, which the end of the test does too. */
export async function suspend(...pids: number[]): Promise<() => void> {
  const targets = pids.flatMap((pid) => findProcess(pid) ?? []);
  const goOn = () => {
    for (const { pid } of targets.filter(isRunning)) process.kill(pid, 'SIGCONT');
  };
  onTestFinished(goOn);
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  await expect.poll(() => pids.every(isSuspended)).toBe(true);
  return goOn;
}

export function pidsOf(world: World, command: RegExp): number[] {
  return world.processes().flatMap((process) => (command.test(process.command) ? process.pid : []));
}

export async function supervisorPid(world: World): Promise<number> {
  return (await world.run('daemon', 'start')).pid;
}
