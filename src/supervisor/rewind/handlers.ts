import type { Params } from '../../api/methods.ts';
import type { REWIND_METHODS } from '../../api/rewind-methods.ts';
import type { Handlers } from '../../api/server.ts';
import { AGENT_WORK, busyWith, describeStillAtWork, isRewindWaiting } from '../../model/busy.ts';
import { Problem } from '../../model/problem.ts';
import { checkNotRemoved } from '../../model/removed-worktree.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { earlierOutcome, type Propose, rewind, withPresent } from './begin.ts';
import { callOff } from './policy.ts';
import { previewOf } from './proposal.ts';
import { proposeDiscard } from './propose-discard.ts';
import { proposeRewind, selectTurns } from './propose-rewind.ts';
import { proposeUndo, selectRewind } from './propose-undo.ts';

export function createRewindHandlers(supervisor: Supervisor): Pick<Handlers, keyof typeof REWIND_METHODS> {
  return {
    'rewind/preview': async (params) => {
      const live = supervisor.runner(params.session);
      await live.until(({ session }) => session.rewinding !== 'writing');
      return previewOf(live, await withPresent(live, proposerFor(live, params)));
    },
    'rewind/apply': async (params, caller) => {
      const live = supervisor.runner(params.session);
      const earlier = await earlierOutcome(live, caller);
      if (earlier) return earlier;
      const propose = proposerFor(live, params);
      // Copying a conversation takes the variables that the session may have lost with a supervisor.
      supervisor.apply(params.session, { ...caller, callId: undefined }, () => {});
      return rewind(live, propose, params, caller);
    },
    'rewind/cancel': ({ session }, caller) =>
      supervisor.apply(session, caller, (step) => {
        if (!isRewindWaiting(step.session))
          throw new Problem(
            'conflict',
            `No rewind of ${step.session.name} waits any more. One that is done can be undone.`,
          );
        callOff(step);
      }),
    'rewind/discard': async (params, caller) => {
      const live = supervisor.runner(params.session);
      if (await earlierOutcome(live, caller)) return {};
      checkRewindable(live);
      if (busyWith(live.record, ...AGENT_WORK, 'goal'))
        throw new Problem('conflict', describeStillAtWork(live.record.session.name));
      const propose: Propose = async (take) => proposeDiscard(live, params, await take());
      const [failed] = (await rewind(live, propose, {}, caller)).failed ?? [];
      if (failed) throw new Problem('failed', `${failed.path} is left as it is, because ${failed.reason}.`);
      return {};
    },
  };
}

/** It settles now what is meant, although a turn may have to end first. */
function proposerFor(live: LiveSession, { to, undoes, scope = 'both' }: Params<'rewind/preview'>): Propose {
  checkRewindable(live);
  if (to === 'undo') {
    const { number } = selectRewind(live, undoes);
    return (take) => proposeUndo(live, number, take);
  }
  const { first } = selectTurns(live, to, scope);
  return (take) => proposeRewind(live, first, scope, take);
}

function checkRewindable({ record: { session, run } }: LiveSession): void {
  const { name, elsewhere } = session;
  checkNotRemoved(
    session,
    'A rewind there leaves the target as it is: `git revert` takes back what has landed.',
  );
  if (elsewhere)
    throw new Problem(
      'conflict',
      `${name} runs in ${elsewhere.where}. Reeve only watches it, and takes no checkpoints. Undo its work there.`,
    );
  if (run)
    throw new Problem(
      'conflict',
      `${name} is in the run ${run.id}, whose receipt must tell what happened. Wait for its end, or \`reeve stop ${name}\`.`,
    );
}
