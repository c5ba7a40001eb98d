/** What the person and the agent are told of a fork. */
import { diffOf } from '../../git/diff.ts';
import type { TurnRecord } from '../../model/turn-record.ts';
import type { DiffFile } from '../../model/work.ts';
import { rememberedSpan } from '../runtime/remembered.ts';
import type { Runner } from '../runtime/runner.ts';
import { findWork, rangeOf } from '../work/changes.ts';
import { diffRangeOf } from '../work/diff-range.ts';
import type { Place } from './fork-worktree.ts';
import { handoffSections } from './handoff.ts';

export interface Fork {
  original: Runner;
  /** The first that it leaves out. */
  turn?: TurnRecord;
  /** Without one, it works where the original does. */
  place?: Place;
  /** Its agent has a copy of the conversation, and need not be told of that. */
  isCopied: boolean;
}

export function notesForPerson(fork: Fork): string[] {
  const { turn, place } = fork;
  const notes = place
    ? [`It works in ${place.cwd}, on the branch ${place.worktree.branch}.`, ...place.notes]
    : [];
  if (turn && !place) notes.push('The files are not taken back. For that, fork with --worktree.');
  if (needsSummary(fork))
    notes.push('Its agent is given a summary of the conversation with the first message.');
  return notes;
}

/** They go with its first message. Empty if it knows all that it has to. */
export async function wordsForAgent(fork: Fork): Promise<string> {
  const { original, turn, place, isCopied } = fork;
  const { session } = original.record;
  const { store } = original.services;
  if (!hasPast(fork)) return '';
  const facts = [
    ...(place
      ? [
          `The work has moved from ${turn?.cwd ?? session.cwd} to a copy in ${place.cwd}. Work only in the copy.`,
        ]
      : []),
    ...(turn && !place ? ['The files may hold later changes than this conversation tells of.'] : []),
  ];
  if (isCopied) return facts.join(' ');
  const span = rememberedSpan(store, session, turn);
  const files = await changedFiles(fork).catch(() => null);
  return [
    [`This work was begun in another conversation, with ${session.agent}.`, ...facts].join(' '),
    ...handoffSections(store, session, { span, goal: turn ? null : session.goal, files }),
    'Check what is done before you rely on it.',
  ].join('\n\n');
}

function needsSummary(fork: Fork): boolean {
  return !fork.isCopied && hasPast(fork);
}

function hasPast({ original: { record, services }, turn }: Fork): boolean {
  const span = rememberedSpan(services.store, record.session, turn);
  return services.store.items.latestWords(record.session.id, 1, span).length > 0;
}

async function changedFiles({ original, place }: Fork): Promise<DiffFile[]> {
  const environment = original.environment();
  const work = place && (await findWork(original));
  const range = work
    ? await diffRangeOf(
        { ...original.record.session, worktree: place.worktree },
        { ...work, root: place.worktree.path },
        [],
        environment,
      )
    : await rangeOf(original, environment);
  return diffOf(range.root, range, false);
}
