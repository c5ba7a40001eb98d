/** From a client's call to a rewind that is on record, and then to its end. */
import type { Params } from '../../api/methods.ts';
import type { Caller } from '../../api/server.ts';
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { describeFew } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import type { RewindPreview } from '../../model/rewind.ts';
import { choiceAbout, type RewindFile } from '../../model/rewind.ts';
import type { RewindRecord } from '../../model/rewind-record.ts';
import type { FullRecord } from '../../model/run.ts';
import type { CheckpointId } from '../../model/turn-record.ts';
import { pauseGoal } from '../goals/policy/reducers.ts';
import { conversationAt, leaveConversation } from '../moves/conversation.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { conversationOf } from '../step/conversation.ts';
import { letGo } from '../step/link.ts';
import { interrupt } from '../step/turns.ts';
import { takeNow } from '../turns/spans.ts';
import { beginWriting, callOff } from './policy.ts';
import { isAgreedTo, type Proposal, previewOf } from './proposal.ts';
import { failureId, noticeId, pastRewinds, saveRewind } from './records.ts';
import { reportOf } from './wording.ts';

/** An agent that has not confirmed an interrupt by then is ended. */
const INTERRUPT_WAIT_MS = 15_000;

export type Propose = (takePresent: () => Promise<CheckpointId>) => Promise<Proposal>;
type Terms = Pick<Params<'rewind/apply'>, 'digest' | 'choices' | 'otherwise' | 'interrupt'>;

/** Lends a way to take checkpoints, and drops those that no rewind has come to need. */
export async function withPresent<T>(
  live: LiveSession,
  use: (take: () => Promise<CheckpointId>) => Promise<T>,
) {
  const { checkpoints, store } = live.services;
  const taken: CheckpointId[] = [];
  async function take(): Promise<CheckpointId> {
    const checkpoint = await takeNow(live);
    taken.push(checkpoint);
    return checkpoint;
  }
  try {
    return await use(take);
  } finally {
    const { id, rewinds = 0 } = live.record.session;
    const needed = [rewinds, rewinds + 1].map((number) => store.rewinds.byNumber(id, number)?.files?.before);
    const spare = taken.filter((checkpoint) => !needed.includes(checkpoint));
    if (spare.length > 0) await checkpoints.drop(id, spare);
  }
}

/** What came of this very call under an earlier supervisor, which its client cannot know. */
export async function earlierOutcome(
  live: LiveSession,
  { callId }: Caller,
): Promise<RewindPreview | undefined> {
  const { id, rewinds = 0, rewinding } = live.record.session;
  const last = rewinds + Number(rewinding === 'writing');
  const earlier = live.services.store.rewinds
    .of(id)
    .find((each) => each.callId === callId && each.number <= last);
  return callId !== undefined && earlier ? outcomeOf(live, earlier) : undefined;
}

export async function rewind(
  live: LiveSession,
  propose: Propose,
  terms: Terms,
  caller: Caller,
): Promise<RewindPreview> {
  live.apply((step) => {
    if (step.session.rewinding)
      throw new Problem(
        'conflict',
        `${step.session.name} is being rewound already. Look again when that is done.`,
      );
    step.update({ rewinding: 'preparing' });
    if (!terms.interrupt || !busyWith(step, ...AGENT_WORK)) return;
    interrupt(step);
    pauseGoal(step, 'You interrupted it.');
  });
  let recorded: RewindRecord;
  try {
    await untilAtRest(live, terms, caller);
    recorded = await withPresent(live, (take) => putOnRecord(live, () => propose(take), terms, caller));
  } catch (error) {
    live.applyInTurn(callOff);
    throw error;
  }
  return outcomeOf(live, recorded);
}

async function outcomeOf(live: LiveSession, recorded: RewindRecord): Promise<RewindPreview> {
  const { number } = recorded;
  await live.until(({ session }) => session.rewinding !== 'writing' || (session.rewinds ?? 0) >= number);
  const failure = live.services.store.items.byId(live.record.session.id, failureId(recorded));
  const done = pastRewinds(live).find((each) => each.number === number);
  if (done && !failure) return done.preview;
  throw new Problem('failed', failure?.text ?? 'The rewind failed. The transcript says why.');
}

const isAtRest = (record: FullRecord) => !busyWith(record, ...AGENT_WORK, 'checkpoint', 'opening');

async function untilAtRest(live: LiveSession, terms: Terms, { closed }: Caller): Promise<void> {
  const isStuck = (record: FullRecord) =>
    !terms.interrupt && busyWith(record, 'blocking-request') !== undefined;
  const { clock } = live.services;
  const cancel = terms.interrupt ? clock.after(INTERRUPT_WAIT_MS, () => live.applyInTurn(letGo)) : undefined;
  const rest = live.until((record) => isAtRest(record) || isStuck(record) || !record.session.rewinding);
  // Nobody expects a rewind an hour after they have given up waiting for it.
  await Promise.race([rest, ...(closed && !terms.interrupt ? [closed] : [])]).finally(cancel);
  const { name, rewinding } = live.record.session;
  if (!rewinding)
    throw new Problem('conflict', `The rewind of ${name} was called off, so nothing was changed.`);
  if (isStuck(live.record))
    throw new Problem(
      'conflict',
      `The turn of ${name} waits for your answer. Give that, or interrupt it (\`--interrupt\` on the command line).`,
    );
  if (!isAtRest(live.record))
    throw new Problem('conflict', `${name} is at work, so nothing was changed. Try again.`);
}

async function putOnRecord(
  live: LiveSession,
  propose: () => Promise<Proposal>,
  terms: Terms,
  { callId }: Caller,
): Promise<RewindRecord> {
  const turnCount = live.services.store.turns.count(live.record.session.id);
  let proposal = await propose();
  const first = previewOf(live, proposal);
  if (terms.digest !== undefined && !isAgreedTo(terms.digest, proposal, first))
    throw new Problem(
      'conflict',
      'Something has changed since the preview, so nothing was done. Read it again.',
    );
  let kept = pathsToKeep(first, terms);
  const target = await targetOf(live, proposal);
  let preview = first;
  if (target && busyWith(live.record, 'background')) {
    // What the agent has left running may write until it has ended.
    await leaveConversation(live);
    proposal = await propose();
    preview = { ...previewOf(live, proposal), notes: first.notes };
    kept = pathsToKeep(preview, terms);
  }

  const { subject, undoes, marks, untells, draft, files } = proposal;
  const { session } = live.record;
  const number = (session.rewinds ?? 0) + 1;
  const plan = files && { ...files.plan, files: files.plan.files.filter(({ path }) => !kept.has(path)) };
  const paths = plan?.files.map(({ path }) => path) ?? [];
  preview = {
    ...preview,
    number,
    files: preview.files.filter(({ path }) => !kept.has(path)),
    notes: [...(kept.size > 0 ? [`Kept, as you chose: ${describeFew([...kept])}.`] : []), ...preview.notes],
  };
  const isNews =
    proposal.isNews && (paths.length + preview.commits.length > 0 || preview.conversation === 'told');
  const report = { item: noticeId(number), isRunning: false, report: reportOf({ subject, preview }) };
  const record: RewindRecord = {
    ...{ number, callId, subject, undoes, turnCount, preview, marks, untells, draft },
    at: live.services.clock.now(),
    files: plan && { before: plan.present, after: null, paths, plan },
    git: (await files?.gitMove(paths)) ?? null,
    conversation: target && { from: conversationOf(session), to: target },
    tells: [...proposal.tells, ...(isNews ? [report] : [])],
  };
  saveRewind(live, record);
  live.apply((step) => {
    if (busyWith(step, ...AGENT_WORK) || step.turnCount !== turnCount || step.session.elsewhere)
      throw new Problem(
        'conflict',
        `${session.name} has gone on meanwhile, so nothing was changed. Try again.`,
      );
    beginWriting(step, record);
  });
  return record;
}

async function targetOf(live: LiveSession, { conversation }: Proposal) {
  if (typeof conversation === 'string') return null;
  if ('held' in conversation) return conversation.held;
  return conversationAt(live, conversation.point).catch((error: Error) => {
    const cause = `The agent could not take its conversation back, so nothing was changed: ${error.message}`;
    throw new Problem('failed', `${cause.replace(/\.?$/, '.')} \`--files\` rewinds only the files.`);
  });
}

function pathsToKeep({ files }: RewindPreview, { choices = {}, otherwise }: Terms): Set<string> {
  const chosen = new Map(Object.entries(choices));
  const choiceOf = (file: RewindFile) => choiceAbout(file, chosen, otherwise);
  const open = files.filter((file) => !choiceOf(file)).map(({ path }) => path);
  if (open.length > 0)
    throw new Problem(
      'conflict',
      `Nothing was changed, as you have to say what becomes of ${describeFew(open)}.`,
    );
  return new Set(files.filter((file) => choiceOf(file) === 'keep').map(({ path }) => path));
}
