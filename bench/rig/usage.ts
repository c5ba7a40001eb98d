/** What a process costs, from Linux's /proc. */
import { readFileSync } from 'node:fs';

const TICK_MS = 10;

/** Starts a measurement. The result gives the percent of one core used since, by all threads and ended children. */
export function meterCpu(pid: number): () => number {
  const start = { cpu: cpuMs(pid), at: performance.now() };
  return () => (100 * (cpuMs(pid) - start.cpu)) / (performance.now() - start.at);
}

export function residentMegabytes(pid: number): number {
  return megabytes(pid, 'VmRSS');
}

/** The most that has been resident since the process started. */
export function peakMegabytes(pid: number): number {
  return megabytes(pid, 'VmHWM');
}

/** A page that several processes share counts in part for each, so these can be added up. */
export function proportionalMegabytes(pid: number): number {
  return megabytes(pid, 'Pss', 'smaps_rollup');
}

function megabytes(pid: number, field: string, file = 'status'): number {
  const kibibytes = new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))?.[1];
  return Number(kibibytes) / 1024;
}

export function cpuMs(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const times = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 15);
  return times.reduce((sum, ticks) => sum + Number(ticks) * TICK_MS, 0);
}
