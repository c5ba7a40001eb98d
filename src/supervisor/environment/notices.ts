/** Tells the person, by name, when a session's variables are not those that it was started with. */
import { listVariables } from '../../model/variables.ts';
import type { Step } from '../step/step.ts';
import { changedNames, type Variables } from './variables.ts';

export function recordVariables(step: Step, before: Variables, after: Variables): void {
  if (after.fingerprints === before.fingerprints) return;
  step.fingerprints = after.fingerprints;
  const changed = changedNames(before, after);
  if (changed.length === 0) return;
  const when = step.session.background?.length
    ? 'For its checks, and for the agent once nothing is left in the background'
    : 'From its next turn';
  step.notice(
    'info',
    `${when}, these are set or unset as in the shell that called: ${listVariables(changed)}.`,
  );
  // That has said what became of them.
  step.update({ lostVariables: step.session.lostVariables?.filter((name) => !changed.includes(name)) });
}
