import { COPILOT } from './copilot.ts';
import { GEMINI } from './gemini.ts';
import type { Preset } from './preset.ts';
import { QWEN } from './qwen.ts';

export const PRESETS: Preset[] = [GEMINI, COPILOT, QWEN];
