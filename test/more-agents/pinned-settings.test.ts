import { describe } from 'vitest';
import { createStage } from '../conformance/stage.ts';
import { testPinnedSettings } from '../run/pinned-scenario.ts';

describe.each(['gemini', 'copilot', 'qwen', 'opencode'])('reeve run on %s', (agent) => {
  testPinnedSettings(agent, createStage(agent, 'empty'));
});
