import { execFileSync } from 'node:child_process';
import { freemem, totalmem } from 'node:os';

/** How many bytes new processes could have. */
export function freeMemory(): number {
  if (process.platform !== 'darwin') return freemem();
  // macOS keeps its free pages near zero, and tells in percent what it could give back.
  try {
    const level = execFileSync('/usr/sbin/sysctl', ['-n', 'kern.memorystatus_level'], { timeout: 1000 });
    return (totalmem() * Number.parseInt(level.toString(), 10)) / 100;
  } catch {
    return totalmem();
  }
}
