/** A task that has given up its place, as to wait for the person, begins no turn until it has one again. */
import type { Policy } from '../../step/step.ts';
import { FOR_PLACE } from './schedule.ts';

export const backlogPolicy: Policy = {
  holdsTurn(step) {
    if (!step.around.lacksPlace(step.record)) return false;
    step.update({ activity: FOR_PLACE });
    return true;
  },
};
