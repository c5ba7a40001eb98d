/**
 * At a usage limit, another agent takes over in the same session. So its goal, grants, messages, run, task, children
 * and landing simply stay, and the change is one step, which a crash cannot split.
 */
import { diffOf } from '../../git/diff.ts';
import { describeError } from '../../model/problem.ts';
import { leaveConversation, moveOnto } from '../moves/conversation.ts';
import { handoffText } from '../moves/handoff.ts';
import { currentStage } from '../runs/policy/index.ts';
import { textOf } from '../runs/policy/stages.ts';
import { defineJob } from '../runtime/job.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import type { Step } from '../step/step.ts';
import { fallbackRefused } from '../watchdogs/policy/fallback.ts';
import { updateWatchdogs } from '../watchdogs/policy/state.ts';
import { rangeOf } from '../work/changes.ts';
import { type Successor, successorOf } from './successor.ts';

export const fallbackJob = defineJob('fallback', ({ session: { watch, rewinding, settings } }) => {
  const to = watch?.fallback?.to;
  if (to === undefined || rewinding) return false;
  return {
    // What the person changes meanwhile must be handed on too.
    key: JSON.stringify([to, settings]),
    async start(job) {
      const { live, signal } = job;
      const successor = await successorOf(live, to);
      const briefing = await briefingOf(live);
      // A client's question may start the agent again.
      do {
        signal.throwIfAborted();
        await leaveConversation(live);
      } while (live.record.session.link === 'open');
      job.apply((step) => takeOver(step, successor, briefing));
    },
    failed: (step, error) => fallbackRefused(step, describeError(error)),
  };
});

async function briefingOf(live: LiveSession): Promise<string> {
  const files = await rangeOf(live, live.environment())
    .then((range) => diffOf(range.root, range, false))
    .catch(() => null);
  const { session, run, outbox } = live.record;
  const stage = run && currentStage(run);
  const isCut = stage?.begun?.id && !outbox.some(({ id }) => id === stage.begun?.id);
  // The waiting messages are not quoted, as they follow.
  const record = { ...live.record, outbox: [], session: { ...session, failure: 'It met its usage limit.' } };
  const summary = handoffText(live.services.store, record, files);
  return isCut ? `${summary}\n\n## What it was asked last\n${textOf(stage, run?.schema)}` : summary;
}

function takeOver(step: Step, successor: Successor, briefing: string): void {
  const { agent, profile, watch, clearedBy, leftConversations, fallbacks = [] } = step.session;
  const { reason, resetsAt = null } = watch?.fallback ?? {};
  const [from, to] = [profile ?? agent, successor.profile ?? successor.agent];
  moveOnto(step, { agentSessionId: null, clearedBy, briefing });
  // No rewind can take this agent into the other's conversation.
  for (let number = 1; number <= step.turnCount; number++) {
    const turn = step.turnRecord(number);
    if (turn?.point) step.putTurn({ ...turn, point: null });
  }
  updateWatchdogs(step, { fallback: undefined, limitResumes: undefined, compactedAt: undefined });
  step.update({
    ...successor,
    applied: null,
    mode: null,
    compactQueued: false,
    // The conversation that it leaves stays on offer for import.
    leftConversations: leftConversations ?? [],
    fallbacks: [...fallbacks, { from, to, at: step.around.now, resetsAt }],
    activity: `${to} has taken over`,
  });
  step.notice('warning', `${reason} ${to} takes over from ${from}, with a summary of the work so far.`);
}
