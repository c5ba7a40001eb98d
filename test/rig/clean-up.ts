import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';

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

const afterThisTest: Defer = (cleanUp) => onTestFinished(async () => void (await cleanUp()));

export function temporaryDirectory(defer = afterThisTest, parent = tmpdir()): string {
  const directory = realpathSync(mkdtempSync(join(parent, 'reeve-test-')));
  defer(() => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }));
  return directory;
}
