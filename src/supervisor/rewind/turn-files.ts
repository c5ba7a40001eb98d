/** Plans to take back what a session changed in some of its turns, and nothing that anyone else did. */

import { join } from 'node:path';
import { describeFew } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import type { CheckpointId, TurnRecord } from '../../model/turn-record.ts';
import { statsOf } from '../../system/files.ts';
import { isAtOrInside } from '../../system/real-path.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { filesOf } from '../turns/spans.ts';
import { actsDuring, neighboursOf } from './acts.ts';
import { type Acts, authorOf } from './authors.ts';
import { planCommits } from './commits.ts';
import type { FilesPart } from './proposal.ts';

export function checkCheckpoints({ record: { session } }: LiveSession, turns: TurnRecord[]): void {
  const lacking = turns.findLast(({ whyNoCheckpoint, cwd }) => whyNoCheckpoint || cwd !== session.cwd);
  if (!lacking) return;
  const why = lacking.whyNoCheckpoint ?? `It ran in ${lacking.cwd}.`;
  const later = turns.find(({ number }) => number > lacking.number);
  throw new Problem(
    'failed',
    `Turn ${lacking.number} has no checkpoint of these files, so nothing was changed. ${why} \`--conversation\` rewinds only the conversation${later ? `, and \`--to ${later.number}\` the later turns` : ''}.`,
  );
}

/** `turns` are oldest first. One that is not closed yet counts up to the `present`. */
export async function planTurns(
  live: LiveSession,
  turns: TurnRecord[],
  present: CheckpointId,
): Promise<FilesPart & { notes: string[] }> {
  const { checkpoints } = live.services;
  const neighbours = neighboursOf(live);
  const headOf = async (id: string) => (await checkpoints.find(id))?.head ?? null;
  const unsure = new Set<string>();
  const presumed = new Set<string>();
  const judged = [];
  for (const record of turns.toReversed()) {
    const [before, after] = [record.before ?? present, record.after ?? present];
    const turn = { ...record, heads: { before: await headOf(before), after: await headOf(after) } };
    const acts = await actsDuring(live, turn, neighbours);
    const except = [];
    for (const file of await filesOf(live, turn, present)) {
      const changedAt = changeTime(live, turn, file.path);
      const author = authorOf(file, {
        ...acts,
        changedAt,
        spansRest: Boolean(turn.spansRest),
        isPersonsDirectory: !live.record.session.worktree,
      });
      if (author === 'other') except.push(file.path);
      if (author === 'unknown') unsure.add(file.path);
      if (author === 'presumed') presumed.add(file.path);
    }
    judged.push({ turn, acts, before, after, except });
  }

  const plan = await checkpoints.plan(judged, present);
  const { notes: aboutCommits, ...commits } = await planCommits(live, judged, plan);
  const others = [...new Set(judged.flatMap(({ except }) => except))];
  const unasked = plan.files
    .filter(({ path, conflict }) => presumed.has(path) && !unsure.has(path) && !conflict)
    .map(({ path }) => path);
  const notes = [
    ...(unasked.length > 0
      ? [
          `Changed while its commands ran, so taken for its work, even if you saved then: ${describeFew(unasked)}.`,
        ]
      : []),
    ...(others.length > 0
      ? [`What someone else changed during those turns stays: ${describeFew(others)}.`]
      : []),
    ...aboutCommits,
    ...(await describeUncovered(live, [present, ...judged.map(({ before }) => before)], judged)),
  ];
  return { plan, unsure, ...commits, notes };
}

/** Not the time of its content, which `mv`, `cp -p` and `tar` carry over. */
function changeTime({ record, services }: LiveSession, turn: TurnRecord, path: string): number | null {
  const at = statsOf(join(record.session.cwd, path))?.ctimeMs;
  return at !== undefined && at >= turn.startedAt && at <= (turn.endedAt ?? services.clock.now()) ? at : null;
}

async function describeUncovered(
  live: LiveSession,
  ids: CheckpointId[],
  turns: { acts: Acts }[],
): Promise<string[]> {
  const { gaps, notes } = await live.services.checkpoints.gaps(ids);
  const edited = new Set(
    turns.flatMap(({ acts }) => acts.edits.flatMap(({ isOwn, path }) => (isOwn ? path : []))),
  );
  const isInGap = (path: string) => gaps.some((gap) => isAtOrInside(`/${path}`, `/${gap.path}`));
  const staying = [...edited].filter((path) => path.startsWith('../') || isInGap(path));
  const hasRun = turns.some(({ acts }) => acts.commands.some(({ isOwn }) => isOwn));
  return [
    ...(staying.length > 0
      ? [`Its edits of these files are not covered, and stay: ${describeFew(staying)}.`]
      : []),
    ...notes,
    ...(hasRun ? ['What its commands and tools did outside its directory is not covered.'] : []),
  ];
}
