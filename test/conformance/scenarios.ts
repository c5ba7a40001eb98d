import { faultScenarios } from './faults.ts';
import { goalScenarios } from './goals.ts';
import { grantScenarios } from './grants.ts';
import { requestScenarios } from './requests.ts';
import { createStage } from './stage.ts';
import { turnScenarios } from './turns.ts';

/** The same scenarios for every real agent. */
export function conformance(agent: string): void {
  const stage = createStage(agent);
  turnScenarios(stage);
  requestScenarios(stage);
  grantScenarios(stage);
  goalScenarios(stage);
  faultScenarios(stage);
}
