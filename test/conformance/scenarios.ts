import { describe } from 'vitest';
import { controlScenarios } from './controls.ts';
import { directoryScenarios } from './directory.ts';
import { environmentScenarios } from './environment.ts';
import { faultScenarios } from './faults.ts';
import { firstStepScenarios } from './first-steps.ts';
import { goalScenarios } from './goals.ts';
import { grantScenarios } from './grants.ts';
import { personCommandScenarios } from './person-commands.ts';
import { requestScenarios } from './requests.ts';
import { restrictionScenarios } from './restrictions.ts';
import { retrievalScenarios } from './retrievals.ts';
import { rewindScenarios } from './rewind.ts';
import { sandboxScenarios } from './sandbox.ts';
import { slashCommandScenarios } from './slash-commands.ts';
import { createStage } from './stage.ts';
import { turnScenarios } from './turns.ts';

/**
 * The same scenarios for every real agent. Only the first steps run in both homes.
 * While an agent has no furniture in `rig/lived-in/`, `UNFURNISHED=1` runs all that needs none in empty homes.
 */
export function conformance(agent: string): void {
  const isFurnished = !process.env.UNFURNISHED;

  describe('in an empty home', () => {
    const stage = createStage(agent, 'empty');
    firstStepScenarios(stage);
    retrievalScenarios(stage);
    slashCommandScenarios(stage);
    controlScenarios(stage);
    directoryScenarios(stage);
  });

  describe('in a lived-in home', () => {
    const stage = createStage(agent, isFurnished ? 'lived-in' : 'empty');
    if (isFurnished) {
      restrictionScenarios(stage);
      environmentScenarios(stage);
      sandboxScenarios(stage);
      firstStepScenarios(stage);
    }
    turnScenarios(stage);
    personCommandScenarios(stage);
    rewindScenarios(stage);
    requestScenarios(stage);
    grantScenarios(stage);
    goalScenarios(stage);
    faultScenarios(stage);
  });
}
