/** What an agent has left running or has scheduled. */
import { type BackgroundTask, describeTasks } from '../../model/background.ts';
import { Problem } from '../../model/problem.ts';
import type { Step } from './step.ts';

export function backgroundChanged(step: Step, tasks: BackgroundTask[]): void {
  if (step.session.link === 'opening') keepBackground(step, tasks);
  else if (tasks.length > 0 || step.session.background) step.update({ background: tasks });
}

/** The connection has ended or is a new one, and only these have lasted. */
export function keepBackground(step: Step, tasks: BackgroundTask[]): void {
  const { background = [], link, elsewhere } = step.session;
  if (background.length + tasks.length === 0) return;
  const ended = background.filter(({ id }) => !tasks.some((task) => task.id === id));
  step.update({ background: tasks });
  if (ended.length === 0 || (elsewhere && elsewhere.how !== 'process')) return;
  step.notice('warning', `Ended with the agent: ${describeTasks(ended)}.`);
  if (link !== 'stopped') step.update({ unread: true });
}

export function stopBackground(step: Step, id: string): void {
  const { name, background = [] } = step.session;
  if (!background.some((task) => task.id === id))
    throw new Problem(
      'not-found',
      `That has ended already. \`reeve background ls ${name}\` lists what is left.`,
    );
  step.effects.push({ type: 'stop-background', id });
}
