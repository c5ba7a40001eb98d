import { directoryScenarios } from './directory.ts';
import { environmentScenarios } from './environment.ts';
import { faultScenarios } from './faults.ts';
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

/** The same scenarios for every real agent. */
export function conformance(agent: string, furnishing: 'empty' | 'lived-in' = 'empty'): void {
  const stage = createStage(agent, furnishing);
  if (furnishing === 'lived-in') {
    restrictionScenarios(stage);
    environmentScenarios(stage);
    sandboxScenarios(stage);
  }
  turnScenarios(stage);
  personCommandScenarios(stage);
  if (furnishing === 'empty') retrievalScenarios(stage);
  if (furnishing === 'empty') slashCommandScenarios(stage);
  rewindScenarios(stage);
  if (furnishing === 'empty') directoryScenarios(stage);
  requestScenarios(stage);
  grantScenarios(stage);
  goalScenarios(stage);
  faultScenarios(stage);
}
