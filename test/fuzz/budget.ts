import { cases } from '../rig/cases.ts';

/** `REEVE_FUZZ=100` runs a hundred times as many cases, from a new seed. `SEED` replays a failure. */
const scale = Number(process.env.REEVE_FUZZ ?? 1);
if (!(scale > 0)) throw new Error('REEVE_FUZZ must be a number above 0, as in REEVE_FUZZ=100.');

const seed = Number(process.env.SEED ?? (process.env.REEVE_FUZZ ? Date.now() % 2 ** 31 : 1));

export const budget = (all: number) => ({ seed, numRuns: Math.ceil(cases(all) * scale) });

export const PATIENT = { timeout: cases(150_000) * Math.max(1, scale) };
