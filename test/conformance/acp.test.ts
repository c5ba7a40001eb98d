/**
 * An ACP agent with no preset. What it shares with the presets is proved on those, in `test/more-agents/`.
 * Here is where it differs: its own config makes it ask, it reports cost, and it compacts by a command of its own.
 */
import { describe } from 'vitest';
import { firstStepScenarios } from './first-steps.ts';
import { requestScenarios } from './requests.ts';
import { restrictionScenarios } from './restrictions.ts';
import { rewindScenarios } from './rewind.ts';
import { slashCommandScenarios } from './slash-commands.ts';
import { createStage } from './stage.ts';

describe('in an empty home', () => {
  slashCommandScenarios(createStage('acp', 'empty'));
});

describe('in a lived-in home', () => {
  const stage = createStage('acp', 'lived-in');
  restrictionScenarios(stage);
  firstStepScenarios(stage);
  rewindScenarios(stage);
  requestScenarios(stage);
});
