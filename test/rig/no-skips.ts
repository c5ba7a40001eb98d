import type { Reporter, TestModule, Vitest } from 'vitest/node';

/** Ends the name of the only tests that CI may skip: it cannot install the history that its clone lacks. */
export const NO_HISTORY = '(its commit is not in this clone: `git fetch --unshallow`)';

/** For CI, where a skipped test would be a proof that has gone missing unnoticed. */
export class NoSkips implements Reporter {
  private vitest: Vitest | undefined;

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
  }

  onTestRunEnd(modules: readonly TestModule[]): void {
    // `-t` skips all that it does not name.
    if (this.vitest?.config.testNamePattern) return;
    const skipped = modules
      .flatMap(({ children }) => [...children.allTests('skipped')])
      .map(({ module, fullName }) => `${module.relativeModuleId} > ${fullName}`)
      .filter((name) => !name.includes(NO_HISTORY));
    if (skipped.length === 0) return;
    const advice =
      'CI skips no test. Have .ci/run install what these need, or mend what kept them from running:';
    this.vitest?.logger.error(`\n${[advice, ...skipped].join('\n  ')}\n`);
    process.exitCode = 1;
  }
}
