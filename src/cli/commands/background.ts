import type { Command } from 'commander';
import { backgroundJson } from '../../client/json.ts';
import { byPrefix } from '../../client/lookup.ts';
import { until } from '../../client/until.ts';
import { type BackgroundTask, describeTasks, describeWhen } from '../../model/background.ts';
import { Problem } from '../../model/problem.ts';
import { defineGroup, printing, withSession } from '../core/command.ts';
import { EXIT, type Printout } from '../core/output.ts';
import { table } from '../core/table.ts';

const STOP_WAIT_MS = 10_000;

export function addBackground(program: Command): void {
  const subcommand = defineGroup(
    program,
    'background',
    'list and stop the commands that an agent has left running, and its wake-ups',
    'ls fix-login',
  );
  subcommand('ls <session>', 'list them', 'ls fix-login').action(
    printing((name: string) =>
      withSession(name, async (_, { session: { background = [] } }) => ({
        json: background.map(backgroundJson),
        text: backgroundText(background) || 'Nothing runs in the background, and no wake-up is set.',
      })),
    ),
  );
  subcommand('stop <session> <task>', 'stop one; `reeve interrupt` stops all', 'stop fix-login b3k').action(
    printing(stop),
  );
}

function stop(name: string, prefix: string): Promise<Printout> {
  return withSession(name, async (source, { session: { id, background = [] } }) => {
    const task = byPrefix(background, prefix, 'task', (candidate) => candidate.id);
    if (!task)
      throw new Problem(
        'not-found',
        `There is no task "${prefix}". \`reeve background ls ${id}\` lists them.`,
      );
    await source.call('session/stop-background', { session: id, task: task.id });
    const after = await until(
      source,
      id,
      ({ session }) => !session.background?.some((left) => left.id === task.id),
      STOP_WAIT_MS,
    );
    if (after)
      return {
        json: (after.session.background ?? []).map(backgroundJson),
        text: `Stopped ${describeTasks([task])}.`,
      };
    const text = `The agent has not confirmed that it stopped. \`reeve stop ${id}\` ends the session, and all that it runs.`;
    return { json: background.map(backgroundJson), text, exitCode: EXIT.timedOut };
  });
}

export function backgroundText(tasks: BackgroundTask[]): string {
  return table(tasks.map((task) => [task.id, describeWhen(task, Date.now()), task.text]));
}
