import { afterAll } from 'vitest';

/** Takes what must be undone later, as `onTestFinished` does. */
export type Defer = (cleanUp: () => unknown) => void;

/** For what the tests of a file or a `describe` share. The last thing set up is undone first. */
export function cleanUpAfterAll(): Defer {
  const cleanUps: (() => unknown)[] = [];
  afterAll(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });
  return (cleanUp) => cleanUps.unshift(cleanUp);
}
