/** What the API's methods on a session's work do. */

import type { Caller, Handlers } from '../../api/server.ts';
import { diffOf } from '../../git/diff.ts';
import { whyBusy } from '../../model/busy.ts';
import { shortCommit } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import { checkNotRemoved } from '../../model/removed-worktree.ts';
import { whyUnverifiedNow } from '../goals/freshness.ts';
import { landedDiff } from '../removal/landed-diff.ts';
import { proofFor } from '../runtime/call-proof.ts';
import { directoryFault } from '../runtime/directories.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { say } from '../step/inbox.ts';
import type { Reducer } from '../step/step.ts';
import { filesDeletedByTurns } from '../turns/deleted-files.ts';
import { diffOfSpan } from '../turns/spans.ts';
import { aloneInRepository, findWork, rangeOf, recount } from './changes.ts';
import { type Committer, commitWork, handBack, mergeWork, previewMerge } from './commit-and-merge.ts';
import { proposeMessage } from './proposed-message.ts';
import { lookAt } from './survey.ts';

type WorkMethod = Extract<keyof Handlers, `work/${string}`>;

const SUBJECT_LENGTH = 72;

export function createWorkHandlers(supervisor: Supervisor): Pick<Handlers, WorkMethod> {
  const { store, newId, journal } = supervisor.options;

  function committerFor(id: string, caller: Caller): Committer {
    const runner = supervisor.runner(id);
    checkNotRemoved(runner.record.session);
    const { worktree, goal, name } = runner.record.session;
    // git runs the project's hooks, and a dashboard serves every project.
    const environment = (!caller.isResident && caller.environment) || runner.environment();
    const task = goal?.objective ?? store.items.firstMessage(id) ?? name;
    const [subject = ''] = task.trim().split('\n');
    const message = subject.length > SUBJECT_LENGTH ? `${subject.slice(0, SUBJECT_LENGTH - 1)}…` : subject;
    return { worktree, environment, message, journal, range: () => rangeOf(runner, environment) };
  }

  /** One at a time in each repository, and never under the hands of an agent. */
  function change<T>(id: string, caller: Caller, act: (committer: Committer) => Promise<T>): Promise<T> {
    return aloneInRepository(supervisor.runner(id), () => {
      const { worktree } = supervisor.runner(id).record.session;
      // A fork or a successor works in the same worktree.
      const tenants = supervisor
        .sessions()
        .filter((other) => other.id === id || (worktree && other.worktree?.path === worktree.path));
      const busy = tenants.map(whyBusy).find(Boolean);
      if (busy) throw new Problem('conflict', busy);
      return act(committerFor(id, caller));
    });
  }

  async function doubtAbout(id: string): Promise<{ unverified?: string }> {
    const unverified = await whyUnverifiedNow(supervisor.runner(id));
    return unverified ? { unverified } : {};
  }

  function record<T extends object>(
    id: string,
    caller: Caller,
    result: T,
    notice: string,
    also: Reducer = () => {},
  ): T {
    supervisor.runner(id).apply(
      (step) => {
        step.notice('info', notice);
        also(step);
      },
      proofFor(caller, result),
    );
    return result;
  }

  return {
    'work/diff': async ({ session, span }, caller) => {
      const runner = supervisor.runner(session);
      // What is unseen is measured against its files as they are now.
      const landed = !span || span === 'unseen' ? await landedDiff(runner, true) : null;
      if (landed) return landed;
      if (span) return diffOfSpan(runner, span);
      const committer = committerFor(session, caller);
      const hasCheckpoints = store.turns.of(session).some(({ before }) => before);
      if (
        hasCheckpoints &&
        !directoryFault(runner.record.session) &&
        !(await findWork(runner, committer.environment))
      )
        return diffOfSpan(runner, 'all');
      const range = await committer.range();
      void recount(runner);
      const files = await diffOf(range.root, range, true);
      // Checkpoints that cannot be read must not take git's diff away. The turn's own diff says why.
      const deleted = await filesDeletedByTurns(runner, range.root.path, files).catch(() => []);
      return {
        against: range.against,
        isShared: range.only !== undefined,
        files: [...files, ...deleted],
      };
    },
    'work/branch': async ({ session }) => ({ branch: await supervisor.runner(session).checkout().branch() }),
    'work/landing': ({ session, ...wishes }, caller) =>
      lookAt(committerFor(session, caller), async (committer) => {
        const preview = await previewMerge(committer, wishes);
        const proposedMessage = await committer
          .range()
          .then(async ({ root }) =>
            proposeMessage(supervisor.runner(session), root, await root.commitOf('HEAD'), preview.tree),
          )
          // Where the worktree is gone, nothing is left to commit.
          .catch(() => undefined);
        return { ...preview, proposedMessage, ...(await doubtAbout(session)) };
      }),
    'work/commit': async ({ session, ...wishes }, caller) => {
      const made = await change(session, caller, (committer) => commitWork(committer, wishes));
      return record(session, caller, made, `Committed as ${shortCommit(made.commit)}.`);
    },
    'work/merge': async ({ session, ...wishes }, caller) => {
      const merged = await change(session, caller, async (committer) => ({
        ...(await doubtAbout(session)),
        ...(await mergeWork(committer, wishes)),
      }));
      if (merged.outcome !== 'merged') return merged;
      const place = `into ${merged.target} as ${shortCommit(merged.commit)}`;
      const fields = { activity: `Done, merged ${place}`, activityCause: 'merge', unread: false } as const;
      return record(session, caller, merged, `Merged ${place}.`, (step) => {
        step.update(fields);
        step.landed = { commit: merged.commit, target: merged.target, at: step.around.now, checks: [] };
      });
    },
    'work/hand-back': async ({ session, ...wishes }, caller) => {
      const text = await change(session, caller, (committer) => handBack(committer, wishes));
      const id = newId();
      supervisor.apply(session, caller, (step) => say(step, { id, text, mode: 'steer' }), { id });
      return { id };
    },
  };
}
