/** Going back to before a turn. */

import type { RewindScope } from '../../model/past-turn.ts';
import { Problem } from '../../model/problem.ts';
import { describeTurns } from '../../model/rewind.ts';
import type { RewindRecord } from '../../model/rewind-record.ts';
import { type CheckpointId, draftFrom, type TurnRecord } from '../../model/turn-record.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { includes, standing, takingBack, turnsOf } from './marks.ts';
import type { Proposal } from './proposal.ts';
import { noticeId, pastRewinds, stillUntold } from './records.ts';
import { checkCheckpoints, planTurns } from './turn-files.ts';

/** The turns of which each part is to be taken back. Throws if there are none, or if their files cannot be. */
export function selectTurns(live: LiveSession, to: number | undefined, scope: RewindScope) {
  const { id, name } = live.record.session;
  const all = live.services.store.turns.of(id);
  if (all.length === 0) throw new Problem('not-found', `${name} has had no turn yet.`);
  if (to !== undefined && !all.some(({ number }) => number === to))
    throw new Problem('not-found', `${name} has no turn ${to}. \`reeve turns ${name}\` lists them.`);
  const first = to ?? all.findLast(({ rewound }) => rewound !== 'both' && rewound !== scope)?.number;
  const turns = all.filter(({ number }) => first !== undefined && number >= first);
  const files = includes(scope, 'files') ? standing(turns, 'files') : [];
  const conversation = includes(scope, 'conversation') ? standing(turns, 'conversation') : [];
  if (first === undefined || files.length + conversation.length === 0)
    throw new Problem(
      'conflict',
      `That is rewound already. \`reeve rewind ${name} --undo\` takes the last rewind back.`,
    );
  checkCheckpoints(live, files);
  return { first, files, conversation };
}

export async function proposeRewind(
  live: LiveSession,
  to: number,
  scope: RewindScope,
  takePresent: () => Promise<CheckpointId>,
): Promise<Proposal> {
  const { agent, capabilities } = live.record.session;
  const turns = selectTurns(live, to, scope);
  const marks = [...takingBack(turns.files, 'files'), ...takingBack(turns.conversation, 'conversation')];
  const numbers = turnsOf(marks);
  const opening = [...turns.files, ...turns.conversation].find(({ number }) => number === numbers[0]);
  const files = turns.files.length > 0 ? await planTurns(live, turns.files, await takePresent()) : null;
  const [forgotten] = turns.conversation;
  const point = capabilities.rewind ? forgotten?.point : null;
  const notes = [...(files?.notes ?? [])];
  if (forgotten && !point)
    notes.push(
      capabilities.rewind
        ? `It is not known where the conversation stood before turn ${forgotten.number}, so the agent remembers it.`
        : `${agent} cannot forget turns, so it remembers them.`,
    );
  const isRemembered = turns.files.some(({ number }) => !forgotten || number < forgotten.number);
  return {
    subject: { kind: 'rewind', name: describeTurns(numbers), isInForce: true },
    turns: numbers,
    message: opening?.message ?? '',
    draft: opening ? draftFrom(opening) : '',
    marks,
    files,
    conversation: point ? { point } : forgotten ? 'told' : 'kept',
    isNews: !point || isRemembered,
    ...(point ? reportsAfterForgetting(live, turns.conversation) : { tells: [], untells: [] }),
    notes,
  };
}

/** With those turns, the agent forgets what it was told during them. It hears again what is not about them alone. */
function reportsAfterForgetting(live: LiveSession, turns: TurnRecord[]): Pick<Proposal, 'tells' | 'untells'> {
  const first = turns[0]?.number ?? 0;
  const changed = new Set(turns.flatMap(({ files }) => files.map(({ path }) => path)));
  const past = pastRewinds(live).filter(({ turnCount }) => turnCount >= first - 1);
  const isOfThemAlone = ({ subject, marks, files, turnCount }: RewindRecord) =>
    subject.kind === 'rewind'
      ? marks.every(({ turn }) => turn >= first)
      : turnCount >= first && (files?.paths ?? []).every((path) => changed.has(path));
  const ownReports = (records: RewindRecord[]) =>
    records.flatMap(({ number, tells }) => tells.filter(({ item }) => item === noticeId(number)));
  const isUndone = ({ number }: RewindRecord) => past.some(({ undoes }) => undoes === number);
  const due = ownReports(past.filter((record) => !isOfThemAlone(record) && !isUndone(record)));
  const pending = stillUntold(live, due).map(({ item }) => item);
  return {
    tells: due.filter(({ item }) => !pending.includes(item)),
    untells: stillUntold(live, ownReports(past.filter(isOfThemAlone))),
  };
}
