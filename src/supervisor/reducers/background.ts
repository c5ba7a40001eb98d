/** What an agent has left running or has scheduled. */
import { Problem } from '../../model/problem.ts';
import type { Step } from './step.ts';

export function stopBackground(step: Step, id: string): void {
  const { name, background = [] } = step.session;
  if (!background.some((task) => task.id === id))
    throw new Problem(
      'not-found',
      `That has ended already. \`reeve background ${name}\` lists what is left.`,
    );
  step.effects.push({ type: 'stop-background', id });
}
