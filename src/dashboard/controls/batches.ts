/** What each session key does to the marked sessions. */

import type { Source } from '../../api/source.ts';
import { busyWith } from '../../model/busy.ts';
import { whyNotDriven } from '../../model/elsewhere.ts';
import { pinToAccept } from '../../model/goal.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { describeLeftover } from '../../model/work.ts';
import type { ActionId } from '../core/view.ts';
import { canResume } from '../goals/summary.ts';
import { archiving } from './archive.ts';
import { ifCompacted, ifDiscarded, ifInterrupted, ifRemoved, ifStopped } from './confirmations.ts';
import {
  hasHeld,
  isResumable,
  isRunning,
  NOTHING_RUNS,
  NOTHING_TO_RESUME,
  whyNotCompact,
  whyNotDiscard,
  whyNotStop,
} from './obstacles.ts';
import { type Batch, saying } from './several.ts';

function calling(method: `session/${'stop' | 'interrupt' | 'compact' | 'retry'}`): Batch['call'] {
  return async (source, { session }) => void (await source.call(method, { session: session.id }));
}

const stop: Batch = {
  answer: 'stop',
  verb: 'Stop',
  obstacle: whyNotStop,
  consequence: ifStopped,
  call: calling('session/stop'),
  done: saying('Stopped'),
};

const remove: Batch = {
  answer: 'remove',
  verb: 'Remove',
  obstacle: () => null,
  consequence: ifRemoved,
  // Sessions may share a worktree, which goes only with the last of them.
  inTurn: true,
  async call(source, { session }) {
    const { worktree } = await source.call('session/remove', { session: session.id });
    return worktree?.keptBecause ? describeLeftover(worktree) : undefined;
  },
  done: saying('Removed'),
};

const discard: Batch = {
  ...remove,
  verb: 'Discard',
  obstacle: whyNotDiscard,
  consequence: ifDiscarded,
  async call(source, { session }) {
    const { worktree } = await source.call('session/remove', { session: session.id, discard: true });
    return worktree?.keptBecause || worktree?.discarded?.teardownFailure
      ? describeLeftover(worktree)
      : undefined;
  },
  done: saying('Discarded'),
};

const interrupt: Batch = {
  answer: 'interrupt',
  verb: 'Interrupt',
  obstacle: (record) =>
    isRunning(record) || busyWith(record, 'background') ? whyNotDriven(record.session) : NOTHING_RUNS,
  consequence: ifInterrupted,
  call: calling('session/interrupt'),
  done: saying('Interrupted'),
};

const compact: Batch = {
  answer: 'compact',
  verb: 'Compact',
  obstacle: whyNotCompact,
  consequence: ifCompacted,
  call: calling('session/compact'),
  done: saying('Compacting'),
};

const retry: Batch = {
  answer: 'retry',
  verb: 'Retry',
  obstacle: ({ session }) => (session.state === 'failed' ? null : 'It has not failed.'),
  consequence: () => 'It takes up the work that failed.',
  call: calling('session/retry'),
  done: saying('Retrying'),
};

const resume: Batch = {
  answer: 'resume',
  verb: 'Resume',
  obstacle: (record) => whyNotDriven(record.session) ?? (isResumable(record) ? null : whyGoalRests(record)),
  consequence(record) {
    if (!isResumable(record)) return 'Its goal goes on.';
    return hasHeld(record) ? 'Its held messages go out.' : 'Its agent starts again.';
  },
  async call(source: Source, record) {
    await source.call(isResumable(record) ? 'session/resume' : 'goal/resume', { session: record.session.id });
    return undefined;
  },
  done: saying('Resumed'),
};

function whyGoalRests({ session: { goal } }: SessionRecord): string | null {
  if (!goal || !canResume(goal)) return NOTHING_TO_RESUME;
  if (goal.pausedWithAll) return 'All grants and goals are paused. End that pause first.';
  return pinToAccept(goal) === undefined
    ? null
    : 'A file that its goal pins has changed. Resume it by itself.';
}

export const BATCHES: Partial<Record<ActionId, (marked: readonly SessionRecord[]) => Batch>> = {
  'session.archive': archiving,
  'session.stop': () => stop,
  'session.remove': () => remove,
  'session.discard': () => discard,
  'session.interrupt': () => interrupt,
  'session.compact': () => compact,
  'session.retry': () => retry,
  'session.resume': () => resume,
};
