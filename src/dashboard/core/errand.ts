import type { Effect, Update } from './change.ts';
import type { Scene } from './scene.ts';

export interface Errand {
  /** It runs once for each subject, and its wait starts over when the subject changes. */
  subject: unknown;
  afterMs: number;
  /** The wait starts only once the frame has reached the terminal. */
  onceShown?: boolean;
  update: Update;
}

/** By name. Each gives null unless the scene calls for it. */
export type Errands = Record<string, (scene: Scene) => Errand | null>;

/** How long typing must pause before the supervisor is asked to search. */
export const SEARCH_MS = 120;

export function after(afterMs: number, subject: unknown, effect: Effect): Errand {
  return { subject, afterMs, update: () => ({ effect }) };
}

export function soon(subject: unknown, effect: Effect): Errand {
  return after(0, subject, effect);
}

/** How long typing must pause before the supervisor is asked to complete it. */
export const COMPLETE_MS = 40;
