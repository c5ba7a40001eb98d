import type { Reporter, TestCase } from 'vitest/node';

/** Vitest says why a test failed only once every file has run. */
export class FailuresAtOnce implements Reporter {
  onTestCaseResult(test: TestCase): void {
    const [error] = test.result().errors ?? [];
    if (!error) return;
    const lines = [`FAIL ${test.module.relativeModuleId} > ${test.fullName}`, error.message, error.diff];
    test.project.vitest.logger.error(`\n${lines.filter(Boolean).join('\n')}\n`);
  }
}
