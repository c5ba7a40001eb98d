import type { Command } from 'commander';
import { sessionJson } from '../../client/json.ts';
import { summarizeTasks } from '../../model/background.ts';
import { formatAge, shortPath } from '../../model/format.ts';
import { isPursued } from '../../model/goal.ts';
import { describeProgress } from '../../model/goal-wording.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { adviseResumingAll, pausedUntilResumed } from '../../model/restart.ts';
import { contextPercent } from '../../model/session.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { plainText, span } from '../../terminal/styled.ts';
import { truncate } from '../../terminal/wrap.ts';
import { define, printing } from '../core/command.ts';
import { homeOf, withAllMachines } from '../core/machine.ts';
import { type Printout, warn } from '../core/output.ts';
import { table } from '../core/table.ts';

const ACTIVITY_WIDTH = 60;

export function addList(program: Command): void {
  define(program, { usage: 'ls', summary: 'list the sessions', example: 'reeve ls --json' }).action(
    printing(list),
  );
}

function list(): Promise<Printout> {
  return withAllMachines(async ({ state }, { records }) => {
    for (const advice of adviseResumingAll(pausedUntilResumed(records))) warn(cleanLine(advice));
    const header = ['ID', 'NAME', 'AGENT', 'STATE', 'FOR', 'CONTEXT', 'LINES', 'DIRECTORY', 'ACTIVITY'];
    return {
      json: records.map(({ session }) => sessionJson(session)),
      text:
        records.length > 0
          ? table([header, ...records.map((record) => row(record, homeOf(state, record.session.id)))])
          : 'No sessions yet. `reeve new TEXT` starts one.',
    };
  });
}

function row({ session, requests: [request] }: SessionRecord, home: string | undefined): string[] {
  const { id, name, agent, state, stateSince, context, cwd, activity, goal, watch, work } = session;
  const latest = goal && isPursued(goal) ? `Goal, ${describeProgress(goal)}: ${activity}` : activity;
  const doing = [summarizeTasks(session.background ?? [], Date.now()), latest].filter(Boolean).join(' · ');
  return [
    ...[id, name, agent, watch?.stalledSince === undefined ? state : 'stalled'],
    formatAge(Date.now() - stateSince),
    context ? `${contextPercent(context)}%` : '-',
    work && work.files.length > 0 ? `+${work.added} −${work.removed}` : '-',
    shortPath(cwd, { home }),
    plainText(truncate([span(request ? revealLine(request.summary) : cleanLine(doing))], ACTIVITY_WIDTH)),
  ];
}
