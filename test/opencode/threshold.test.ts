import { thresholdScenario } from './threshold-scenario.ts';

thresholdScenario();
