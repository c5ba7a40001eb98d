import { describe } from 'vitest';
import { conformance } from '../conformance/scenarios.ts';
import { CAN_RUN_QWEN } from '../rig/pinned-agents.ts';

describe.runIf(CAN_RUN_QWEN)('Qwen Code', () => conformance('qwen'));
