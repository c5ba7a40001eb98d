/**
 * Puts a child's changes into its parent's files, between two of the parent's turns and just before the result's
 * message goes out. They stay uncommitted, like the parent's own edits, and are tested when the parent lands.
 */
import { applyWork, commitChild } from '../../git/child-work.ts';
import { AGENT_WORK, busyWith, MESSAGES_UNDER_WAY } from '../../model/busy.ts';
import type { Children } from '../../model/children.ts';
import { describeFew } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import { isChangeable, waitsForPerson } from '../../model/message.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { tellGoal } from '../goals/policy/reducers.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import type { Step } from '../step/step.ts';
import { aloneInRepository, rangeOf } from '../work/changes.ts';
import { childrenOf, updateChildren } from './reducers.ts';

type Incoming = Children['incoming'][number];

interface Outcome {
  /** For the parent, to follow the result. */
  words: string;
  brought?: { start?: string | null; commit: string; files: string[] };
}

const NAMED_FILES = 30;

export function dueWork(record: SessionRecord): Incoming | undefined {
  const { children, link, elsewhere } = record.session;
  if (!children?.incoming.length || link === 'stopped' || elsewhere) return undefined;
  const others = ['checkpoint', 'opening-checkpoint', 'set-up', 'rewind', 'person-command'] as const;
  if (busyWith(record, ...AGENT_WORK, ...others)) return undefined;
  return children.incoming.find(
    ({ message }) => !record.outbox.some((each) => each.id === message && waitsForPerson(each)),
  );
}

export const childWork = defineJob('child-work', (record) => {
  const incoming = dueWork(record);
  if (!incoming) return false;
  return {
    key: incoming.message,
    async start(job) {
      const outcome = await aloneInRepository(job.live, () => bring(job, incoming));
      job.apply((step) => settle(step, incoming, outcome));
    },
    failed(step, error) {
      // A shutdown ends what the job runs. The next supervisor takes it up.
      if (step.around.phase === 'ending') return;
      settle(step, incoming, { words: `Its changes are not in your files. ${describeError(error)}` });
    },
  };
});

async function bring({ live, signal }: Job, { child: id, isDone }: Incoming): Promise<Outcome> {
  signal.throwIfAborted();
  const { session } = live.record;
  const { runGit } = live.services;
  const child = live.services.live(id);
  const { worktree, work, task } = child?.record.session ?? {};
  if (!child || !worktree) throw new Problem('not-found', 'Its session has been removed.');
  const brought = session.children?.brought.find((each) => each.child === id);
  // A worktree that was made anew after the parent's landing has another start.
  const from = brought && brought.start === work?.startCommit ? brought.commit : work?.startCommit;
  if (!from) return { words: 'It changed no files.' };
  if (busyWith(child.record, ...AGENT_WORK, ...MESSAGES_UNDER_WAY))
    return { words: 'It is at work again, so its changes come with its next result.' };

  const { root: theirs } = await rangeOf(child, child.environment());
  const to = await runGit(
    commitChild,
    theirs,
    worktree.branch,
    `Work on ${task?.id ?? child.record.session.name}`,
  );
  const files = await theirs.changedBetween(from, to);
  if (files.length === 0) return { words: 'It changed no files.' };
  const left = (why: string) => ({
    words: `Its changes are not in your files, as ${why}. \`git diff ${from.slice(0, 12)} ${worktree.branch}\` shows them.`,
  });
  if (!isDone) return left('it did not finish');
  if (session.authority?.access === 'read-only' || session.mode?.plan)
    return left('you may change nothing now');

  const { root } = await rangeOf(live, live.environment());
  const { conflicts } = await runGit(applyWork, root, { from, to }, signal);
  if (conflicts.length > 0) return left(`they conflict with yours in ${describeFew(conflicts, NAMED_FILES)}`);
  return {
    words: `Its changes are now in your files, uncommitted: ${describeFew(files, NAMED_FILES)}.`,
    brought: { start: work?.startCommit, commit: to, files },
  };
}

function settle(step: Step, { message: id, child }: Incoming, { words, brought: fresh }: Outcome): void {
  const { incoming, brought } = childrenOf(step);
  const { work } = step.session;
  const message = step.outbox.find((each) => each.id === id);
  // The person may have sent the message ahead, as a steer.
  if (message && isChangeable(message)) step.putMessage({ ...message, text: `${message.text}\n\n${words}` });
  else step.notice('info', `Of a child: ${words}`);
  updateChildren(step, { incoming: incoming.filter((each) => each.message !== id) });
  if (!fresh) return;
  updateChildren(step, {
    brought: [
      ...brought.filter((each) => each.child !== child),
      { child, start: fresh.start, commit: fresh.commit },
    ],
  });
  tellGoal(step, { type: 'stirred' });
  // Where sessions share a directory, this is what makes a file the parent's to commit.
  const edited = [...new Set([...(work?.edited ?? []), ...fresh.files])].slice(0, LIMITS.listedFiles);
  if (work) step.update({ work: { ...work, edited } });
}
