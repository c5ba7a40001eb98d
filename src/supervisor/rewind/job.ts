/** Carries out the rewind that is on record. Every part can be repeated, so a new supervisor simply starts over. */
import { type Applied, RestorePlan } from '../../checkpoints/model.ts';
import { describeFew } from '../../model/format.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { RewindRecord } from '../../model/rewind-record.ts';
import { StoreFailure } from '../../store/database.ts';
import { leaveConversation } from '../moves/conversation.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { takeNow } from '../turns/spans.ts';
import { aloneInRepository } from '../work/changes.ts';
import { moveGit } from './commits.ts';
import { finish } from './policy.ts';
import { failureId, noticeId, pastRewinds, saveRewind } from './records.ts';
import { reportOf } from './wording.ts';

export const rewindJob = defineJob('rewind', ({ session: { id, rewinding, rewinds = 0 } }) => {
  if (rewinding !== 'writing') return false;
  return {
    key: rewinds,
    start: (job) => job.live.services.queues.run(`rewind:${id}`, () => carryOut(job, rewinds + 1)),
    failed(step, error) {
      step.update({ rewinding: null, activity: 'The rewind failed' });
      step.notice('error', describeError(error));
    },
  };
});

async function carryOut({ live, signal }: Job, number: number): Promise<void> {
  const recorded = live.services.store.rewinds.byNumber(live.record.session.id, number);
  if (!recorded) throw new Problem('failed', 'The record of a rewind cannot be read. Look at the files.');
  let rewind = recorded;
  try {
    if (rewind.conversation) await leaveConversation(live);
    if (rewind.files?.plan) rewind = await aloneInRepository(live, () => restore(live, recorded));
    signal.throwIfAborted();
    saveRewind(live, rewind);
    returnDraft(live, rewind);
    // Someone may have woken the agent meanwhile.
    if (rewind.conversation) await leaveConversation(live);
    signal.throwIfAborted();
    live.apply((step) => finish(step, rewind));
  } catch (error) {
    if (signal.aborted || error instanceof StoreFailure) throw error;
    await giveUp(live, recorded, error);
  }
}

async function restore(live: LiveSession, rewind: RewindRecord): Promise<RewindRecord> {
  const { files, git, number } = rewind;
  if (!files) return rewind;
  if (git) await moveGit(live, git, number);
  const applied = await live.services.checkpoints.apply(RestorePlan.parse(files.plan));
  // Without it, an undo asks about each file.
  const after = await takeNow(live).catch(() => null);
  return { ...asApplied(rewind, applied), files: { before: files.before, after, paths: applied.restored } };
}

function asApplied(rewind: RewindRecord, { skipped }: Applied): RewindRecord {
  if (skipped.length === 0) return rewind;
  const left = describeFew(skipped.map(({ path, reason }) => `${path} (${reason})`));
  const preview = {
    ...rewind.preview,
    files: rewind.preview.files.filter(({ path }) => !skipped.some((file) => file.path === path)),
    failed: skipped,
    notes: [`Could not be restored: ${left}.`, ...rewind.preview.notes],
  };
  const tells = rewind.tells.map((each) =>
    each.item === noticeId(rewind.number) ? { ...each, report: reportOf({ ...rewind, preview }) } : each,
  );
  return { ...rewind, preview, tells };
}

/** Puts back what it has changed. If even that fails, it counts as a change of files, so that it can be undone. */
async function giveUp(live: LiveSession, rewind: RewindRecord, error: unknown): Promise<void> {
  const isWhole = await takeBack(live, rewind).catch(() => false);
  const { name } = live.record.session;
  if (!isWhole)
    saveRewind(live, { ...rewind, conversation: null, marks: [], tells: [], untells: [], draft: '' });
  const outlook = isWhole
    ? 'The files are as they were.'
    : `Some files may have changed. \`reeve rewind ${name} --undo\` puts them back.`;
  live.apply((step) => {
    step.update({
      rewinding: null,
      activity: 'The rewind failed',
      ...(!isWhole && { rewinds: rewind.number }),
    });
    step.notice('error', `The rewind failed: ${describeError(error)} ${outlook}`, failureId(rewind));
  });
}

async function takeBack(live: LiveSession, { files, git, number }: RewindRecord): Promise<boolean> {
  if (!files) return true;
  const plan = RestorePlan.parse(files.plan);
  const reversed = plan.files.map((file) => ({ ...file, from: file.to, to: file.from }));
  const folders = { remove: plan.folders.make.map(({ name }) => name).reverse(), make: [] };
  const { skipped } = await live.services.checkpoints.apply({ ...plan, files: reversed, folders });
  const hasMoved =
    git && git.from.head !== git.to.head && (await live.checkout().commitOf('HEAD')) === git.to.head;
  if (hasMoved) await moveGit(live, { ...git, from: git.to, to: git.from }, number);
  return skipped.length === 0;
}

/** What the person has written stays. Only a message that the last rewind put there, untouched, gives way. */
function returnDraft(live: LiveSession, { subject, draft: message }: RewindRecord): void {
  const { store, draftsChanged } = live.services;
  const { id } = live.record.session;
  const stored = store.drafts.read(id);
  if (message === '' || (subject.isInForce && `\n\n${stored}`.endsWith(`\n\n${message}`))) return;
  const last = pastRewinds(live).findLast(({ draft }) => draft !== '');
  const written = last?.subject.isInForce ? withoutEnding(stored, last.draft) : stored;
  const text = subject.isInForce ? [written, message].filter(Boolean).join('\n\n') : written;
  store.transaction('crash', () => store.drafts.save(id, text));
  draftsChanged();
}

function withoutEnding(draft: string, message: string): string {
  if (draft === message) return '';
  return draft.endsWith(`\n\n${message}`) ? draft.slice(0, -message.length - 2) : draft;
}
