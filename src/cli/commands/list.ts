import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import type { SourceState } from '../../api/source.ts';
import { sessionJson } from '../../client/json.ts';
import { repositoryOf } from '../../git/layout.ts';
import { summarizeTasks } from '../../model/background.ts';
import { formatAge, shortPath } from '../../model/format.ts';
import { isPursued } from '../../model/goal.ts';
import { describeProgress, describeState } from '../../model/goal-wording.ts';
import { hostOf, qualified } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import { describeStanding } from '../../model/pull-request.ts';
import { repoOf } from '../../model/repository.ts';
import { adviseResumingAll, pausedUntilResumed } from '../../model/restart.ts';
import { contextPercent, SessionState } from '../../model/session.ts';
import { isAtOrInside } from '../../system/real-path.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { plainText, span } from '../../terminal/styled.ts';
import { truncate } from '../../terminal/wrap.ts';
import { define, printing } from '../core/command.ts';
import { chosenHost, directoryThere, homeOf, withAllMachines, withSupervisor } from '../core/machine.ts';
import { type Printout, warn } from '../core/output.ts';
import { table } from '../core/table.ts';

const ACTIVITY_WIDTH = 60;

interface Filter {
  archived?: boolean;
  state?: SessionState;
  repo?: string;
}

export function addList(program: Command): void {
  define(program, {
    usage: 'ls',
    summary: 'list the sessions',
    example: 'reeve ls --repo . --state idle --json',
  })
    .option('--archived', 'only the archived ones, which are otherwise left out')
    .addOption(new Option('--state <state>', 'only those in this state').choices(SessionState.options))
    .option('--repo <dir>', "only those in that directory's repository, with its worktrees")
    .action(printing(list));
}

function list(filter: Filter): Promise<Printout> {
  const { archived = false, state, repo } = filter;
  // A directory is on one machine.
  return (repo === undefined ? withAllMachines : withSupervisor)(async (source, { records: all }) => {
    for (const advice of adviseResumingAll(pausedUntilResumed(all))) warn(cleanLine(advice));
    const records = (repo === undefined ? all : inRepository(all, repo)).filter(
      ({ session }) => Boolean(session.archived) === archived && (!state || session.state === state),
    );
    return {
      json: records.map(({ session }) => sessionJson(session)),
      text: records.length > 0 ? tableOf(records, source.state) : describeNone(all, filter),
    };
  });
}

/** A host's git cannot be asked, and a repository may be gone, so the sessions' own paths count too. */
function inRepository(records: SessionRecord[], typed: string): SessionRecord[] {
  const directory = directoryThere(typed);
  const isHere = chosenHost() === null;
  const exists = isHere && existsSync(directory);
  const [nearest] = records
    .flatMap(({ session }) =>
      [repoOf(session), session.worktree?.path ?? session.cwd].map((path) => ({
        path,
        repo: repoOf(session),
      })),
    )
    .filter(({ path }) => (isHere ? path === directory : isAtOrInside(directory, path)))
    .sort((a, b) => b.path.length - a.path.length);
  if (isHere && !exists && !nearest)
    throw new Problem('not-found', `There is no directory ${directory}. Give one that is in the repository.`);
  const repo = exists ? repositoryOf(directory) : nearest?.repo;
  return records.filter(({ session }) => repoOf(session) === repo);
}

function describeNone(all: SessionRecord[], { archived, state, repo }: Filter): string {
  if (all.length === 0) return 'No sessions yet. `reeve new TEXT` starts one.';
  if (state || repo !== undefined) return `No ${archived ? 'archived ' : ''}session matches.`;
  return archived
    ? 'No session is archived.'
    : 'All sessions are archived. `reeve ls --archived` lists them.';
}

function tableOf(records: SessionRecord[], state: SourceState): string {
  const repos = new Set(records.map(({ session }) => qualified(hostOf(session.id), repoOf(session))));
  const header = [
    'ID',
    'NAME',
    'AGENT',
    'STATE',
    'FOR',
    'CONTEXT',
    'LINES',
    'PULL REQUEST',
    'REPOSITORY',
    'DIRECTORY',
    'ACTIVITY',
  ];
  const rows = [
    header,
    ...underParents(records).map((record) => row(record, homeOf(state, record.session.id))),
  ];
  const hasPullRequests = records.some(({ session }) => session.pullRequest);
  const leftOut = [repos.size < 2 && 'REPOSITORY', !hasPullRequests && 'PULL REQUEST'];
  return table(rows.map((cells) => cells.filter((_, column) => !leftOut.includes(header[column] ?? ''))));
}

/** A child whose parent is not listed keeps its place. */
export function underParents(records: SessionRecord[]): SessionRecord[] {
  const listed = new Set(records.map(({ session }) => session.id));
  return records
    .filter(({ session }) => !listed.has(session.parent ?? ''))
    .flatMap((top) => [
      top,
      ...records
        .filter(({ session }) => session.parent === top.session.id)
        .map((child) => ({ ...child, session: { ...child.session, name: `└ ${child.session.name}` } })),
    ]);
}

function row({ session, requests: [request] }: SessionRecord, home: string | undefined): string[] {
  const { id, name, agent, state, stateSince, context, cwd, activity, goal, watch, work } = session;
  // The goal's own last word says that it is stale already.
  const isStaleUnsaid = goal?.stale && session.activityCause !== 'goal';
  const standing = goal && (isPursued(goal) ? describeProgress(goal) : isStaleUnsaid && describeState(goal));
  const latest = standing ? `Goal, ${standing}: ${activity}` : activity;
  const doing = [summarizeTasks(session.background ?? [], Date.now()), latest].filter(Boolean).join(' · ');
  return [
    ...[id, name, agent, watch?.stalledSince === undefined ? state : 'stalled'],
    formatAge(Date.now() - stateSince),
    context ? `${contextPercent(context)}%` : '-',
    work && work.files.length > 0 ? `+${work.added} −${work.removed}` : '-',
    session.pullRequest ? `#${session.pullRequest.number} ${describeStanding(session.pullRequest)}` : '-',
    basename(repoOf(session)),
    shortPath(cwd, { home }),
    plainText(truncate([span(request ? revealLine(request.summary) : cleanLine(doing))], ACTIVITY_WIDTH)),
  ];
}
