import { describe } from 'vitest';
import { createStage } from '../conformance/stage.ts';
import { CAN_RUN_QWEN } from '../rig/pinned-agents.ts';
import { testPinnedSettings } from '../run/pinned-scenario.ts';

for (const agent of ['gemini', 'copilot', 'qwen', 'opencode']) {
  describe.skipIf(agent === 'qwen' && !CAN_RUN_QWEN)(`reeve run on ${agent}`, () => {
    testPinnedSettings(agent, createStage(agent, 'empty'));
  });
}
