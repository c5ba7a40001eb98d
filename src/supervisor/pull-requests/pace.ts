/** How often the forge is asked. */
import type { ForgeFailure } from '../../forge/gh.ts';
import { HOUR, MINUTE } from '../../model/time-units.ts';

const LONGEST_PAUSE = 15 * MINUTE;
const LONGEST_BACK_OFF = HOUR;

/** The longer nothing has happened, the less is likely to. */
export function pauseAfter(quietMs: number): number {
  return Math.min(LONGEST_PAUSE, Math.max(MINUTE, quietMs / 10));
}

export function backOff(kind: ForgeFailure['kind'], failuresInARow: number): number {
  const first = kind === 'rate-limit' ? LONGEST_PAUSE : 2 * MINUTE;
  return Math.min(LONGEST_BACK_OFF, first * 2 ** (failuresInARow - 1));
}
