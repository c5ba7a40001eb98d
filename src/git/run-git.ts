/**
 * Carries out a step that needs git or a working tree. Starting tasks, landing and delegating take theirs through
 * this, so that the simulation can make each one up, delay it, and crash before or after it.
 */
export type RunGit = <Args extends unknown[], Result>(
  step: (...args: Args) => Promise<Result>,
  ...args: Args
) => Promise<Result>;

export const runGit: RunGit = (step, ...args) => step(...args);
