/** The one place that decides what goes to the agent next. */

import { isDeepStrictEqual } from 'node:util';
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { isFinished } from '../../model/goal.ts';
import type { Message } from '../../model/message.ts';
import type { AgentSettings, Session, Settings } from '../../model/session.ts';
import type { Turn } from '../../model/turn.ts';
import { markRefused } from './outbox.ts';
import type { Step } from './step.ts';
import { trustOrAsk } from './trust.ts';

const READ_ONLY: Settings = {
  access: 'read-only',
  approvals: 'never',
  plan: false,
  network: false,
  addDirs: [],
};

export function advance(step: Step): void {
  if (step.policies.some((policy) => policy.holdsOutbox?.(step))) return;
  const { link, turn, compactQueued, worktree } = step.session;
  const queued = step.outbox.filter(({ delivery }) => delivery === 'queued');
  // A failure holds what was queued, so this is new. As with any failed session, it has the start tried again.
  if (link === 'closed' && queued.length > 0 && worktree?.setup === 'due') step.update({ failure: null });
  if (link === 'closed' && (queued.length > 0 || compactQueued || ownMessage(step))) open(step);
  if (link !== 'open') return;
  if (turn) steerInto(step, turn, queued);
  else startNextTurn(step, nextQueued(step) ?? ownMessage(step));
}

export function nextQueued({ outbox, before }: Step): Message | undefined {
  const queued = outbox.filter(({ delivery }) => delivery === 'queued');
  // Its turn has as good as begun, so a later steer joins it rather than going first.
  return queued.find(({ id }) => id === before.session.checkpoints?.waiting?.message) ?? queued[0];
}

function ownMessage({ policies, record, session, around }: Step): Message | undefined {
  const [own] = policies.flatMap((policy) => policy.ownMessage?.(record) ?? []);
  const waiting = { mode: 'follow-up', delivery: 'queued', note: null, position: 1 } as const;
  return own && { ...own, ...waiting, id: around.newId(), session: session.id, createdAt: around.now };
}

function outgoing(step: Step, message: Message): Message {
  return step.policies.reduce((soFar, policy) => policy.outgoing?.(step, soFar) ?? soFar, message);
}

/** `trust` is the person's answer about the directory, if it is given in this very step. */
export function open(step: Step, trust?: boolean): void {
  const { applied, elsewhere, worktree } = step.session;
  // The set-up makes it anew, and would not begin in a session that has failed.
  if (worktree?.removed && worktree.setup === 'done')
    step.update({ worktree: { ...worktree, setup: 'due' }, failure: null });
  if (elsewhere?.how === 'process' || step.session.worktree?.setup === 'due') {
    step.update({ link: 'closed' });
    return;
  }
  const { capabilities, profile, environment } = step.around.setup();
  const isRejoining = applied !== null && busyWith(step, ...AGENT_WORK);
  const trusted = isRejoining ? applied.trusted : (trust ?? (elsewhere ? false : trustOrAsk(step)));
  if (trusted === null) {
    step.update({ link: 'closed' });
    return;
  }
  const { stored, now: variables } = environment();
  const toApply = isRejoining
    ? applied
    : {
        settings: wantedSettings(step),
        profile,
        variables,
        trusted,
        cappedFor: goalToCapFor(step.session),
        schema: schemaToStartWith(step),
      };
  step.update({
    link: 'opening',
    capabilities,
    environment: stored,
    applied: { ...toApply, confirmed: true },
  });
  step.effects.push({
    type: 'open',
    profileChanged: applied !== null && applied.profile !== toApply.profile,
  });
  step.tell({ type: 'agent-starting' });
}

function steerInto(step: Step, turn: Turn, queued: Message[]): void {
  if (turn.purpose !== 'work' || turn.phase !== 'running' || !step.session.capabilities.steer) return;
  for (const message of queued.filter(
    ({ mode, readOnly, effort }) => mode === 'steer' && !readOnly && !effort,
  )) {
    step.putMessage({ ...message, delivery: 'sent', note: null });
    step.effects.push({ type: 'steer', message: outgoing(step, message) });
  }
}

function startNextTurn(step: Step, first: Message | undefined): void {
  // A message that is still unaccounted for may yet come back, and must then keep its place.
  if (busyWith(step, 'sent-message')) return;
  const awaitsAnswer = step.requests.some(({ blocking }) => !blocking);
  const message =
    step.session.compactQueued || (awaitsAnswer && first?.mode === 'follow-up') ? undefined : first;
  if (!applySettings(step, message)) return;

  if (step.session.compactQueued) {
    step.update({ compactQueued: false });
    requestTurn(step, 'compact');
    step.effects.push({ type: 'compact' });
  } else if (message && !step.policies.some((policy) => policy.holdsTurn?.(step, message))) {
    step.putMessage({ ...message, mode: 'follow-up', delivery: 'sent' });
    if (needsReadOnly(message) && step.session.mode?.access !== 'read-only') {
      markRefused(step, message.id, 'The agent did not confirm read-only mode, so this was not sent.');
      advance(step);
      return;
    }
    step.effects.push({ type: 'send', message: outgoing(step, message) });
    requestTurn(step, message.review ? 'review' : 'work', message);
  }
}

/** Returns whether the agent has the profile and the settings that its next turn needs. */
function applySettings(step: Step, next: Message | undefined): boolean {
  const { applied, elsewhere } = step.session;
  if (elsewhere) return true;
  if (!applied?.confirmed) return false;
  const isAtRest = !busyWith(step, 'subagents', 'blocking-request');
  if (next && isAtRest && needsRestart(step, applied)) {
    step.effects.push({ type: 'close' });
    open(step);
    return false;
  }
  if (applied.outdated && !step.session.compactQueued) {
    // Without a next turn, nothing has to end for it.
    if (isAtRest && step.requests.length === 0 && !busyWith(step, 'background')) {
      step.update({ link: 'closed' });
      step.effects.push({ type: 'close' });
    }
    return false;
  }
  const settings = {
    ...wantedSettings(step),
    ...(next?.effort && { effort: next.effort }),
    ...(next && needsReadOnly(next) && READ_ONLY),
  };
  if (isDeepStrictEqual(settings, applied.settings)) return true;
  // Sub-agents that outlast their turn keep its mode: those of a review must stay read-only.
  if (!isAtRest) return false;
  step.update({ applied: { ...applied, settings, confirmed: false } });
  step.effects.push({ type: 'configure', settings });
  return false;
}

function needsRestart(step: Step, applied: NonNullable<Session['applied']>): boolean {
  const { around, record } = step;
  if (applied.outdated || !isDeepStrictEqual(applied.schema, schemaToStartWith(step))) return true;
  const { profile, environment } = around.setup();
  // An agent that has outlived a supervisor still has the variables that were lost with that.
  const { now, whole } = environment();
  const hasNewVariables = applied.variables !== now && applied.variables !== whole;
  // They can wait, and a restart would end its servers and wake-ups.
  const takesVariables = hasNewVariables && !busyWith(record, 'background');
  return profile !== applied.profile || takesVariables || goalToCapFor(record.session) !== applied.cappedFor;
}

/** The message states its schema too, so that is no reason to end what runs in the background. */
function schemaToStartWith(step: Step): Message['schema'] {
  const { capabilities, applied } = step.session;
  const schema = nextQueued(step)?.schema;
  if (capabilities.structuredOutput !== 'at-start' || schema?.type !== 'object') return undefined;
  return applied?.schema || !busyWith(step, 'background') ? schema : undefined;
}

/** The goal to whose budget the agent's own cap should be set. */
function goalToCapFor({ goal, capabilities }: Session): string | undefined {
  return capabilities.spendCap && goal && !isFinished(goal) && goal.budget.usd !== null ? goal.id : undefined;
}

function needsReadOnly({ review, readOnly }: Message): boolean {
  return Boolean(review || readOnly);
}

/** Without undefined fields, so that it compares equal to what the store gives back. */
function wantedSettings(step: Step): AgentSettings {
  const added = step.policies.flatMap((policy) => policy.settings?.(step) ?? []);
  const { browser, ...forAgent } = step.session.settings;
  const given = [step.around.setup().defaults, forAgent, ...added].flatMap((settings) =>
    Object.entries(settings),
  );
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

const ACTIVITIES = { work: 'Working', compact: 'Compacting', review: 'Reviewing' };

function requestTurn(step: Step, purpose: Turn['purpose'], message?: Message): void {
  const { readOnly, effort, schema, review, retryOf } = message ?? {};
  const turn: Turn = {
    id: step.around.newId(),
    purpose,
    phase: 'requested',
    startedAt: step.around.now,
    message: message?.id,
    structured: schema && true,
    // The message leaves the record once it is delivered.
    ...((readOnly || effort || schema || review || retryOf) && {
      terms: { readOnly, effort, schema, review, retryOf },
    }),
  };
  step.update({ turn, failure: null, activity: ACTIVITIES[purpose] });
  step.tell({ type: 'turn-recorded', turn, message });
  if (purpose === 'work') step.tell({ type: 'work-begun' });
}
