import { thresholdScenario } from '../opencode/threshold-scenario.ts';

thresholdScenario();
