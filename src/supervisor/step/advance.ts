/** The one place that decides what goes to the agent next. */
import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../../model/message.ts';
import type { AgentSettings, Session, Settings } from '../../model/session.ts';
import type { Turn } from '../../model/turn.ts';
import {
  goalMessage,
  goalToCapFor,
  goalWantsTurn,
  takeUpTurn,
  withGoalStated,
} from '../goals/policy/reducers.ts';
import { isScreened } from '../grants/policy/judge.ts';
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
  const { link, turn, compactQueued } = step.session;
  const queued = step.outbox.filter(({ delivery }) => delivery === 'queued');
  if (link === 'closed' && (queued.length > 0 || compactQueued || goalWantsTurn(step.record))) open(step);
  if (link !== 'open') return;
  if (turn) steerInto(step, turn, queued);
  else startNextTurn(step, queued[0] ?? goalMessage(step));
}

/** `trust` is the person's answer about the directory, if it is given in this very step. */
export function open(step: Step, trust?: boolean): void {
  const { turn, workingSubagents, applied, elsewhere, worktree } = step.session;
  if (elsewhere?.how === 'process' || worktree?.setup === 'due') {
    step.update({ link: 'closed' });
    return;
  }
  const { capabilities, profile, environment } = step.around.setup();
  const isRejoining = applied !== null && (turn !== null || workingSubagents > 0);
  const trusted = isRejoining ? applied.trusted : (trust ?? (elsewhere ? false : trustOrAsk(step)));
  if (trusted === null) {
    step.update({ link: 'closed' });
    return;
  }
  const { stored, now: variables } = environment();
  const toApply = isRejoining
    ? applied
    : { settings: wantedSettings(step), profile, variables, trusted, cappedFor: goalToCapFor(step.record) };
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
}

function steerInto(step: Step, turn: Turn, queued: Message[]): void {
  if (turn.purpose !== 'work' || turn.phase !== 'running' || !step.session.capabilities.steer) return;
  for (const message of queued.filter(({ mode, readOnly }) => mode === 'steer' && !readOnly)) {
    step.putMessage({ ...message, delivery: 'sent', note: null });
    step.effects.push({ type: 'steer', message: withGoalStated(step, message) });
  }
}

function startNextTurn(step: Step, first: Message | undefined): void {
  // A message that is still unaccounted for may yet come back, and must then keep its place.
  if (step.outbox.some(({ delivery }) => delivery === 'sent')) return;
  const awaitsAnswer = step.requests.some(({ blocking }) => !blocking);
  const message =
    step.session.compactQueued || (awaitsAnswer && first?.mode === 'follow-up') ? undefined : first;
  if (!applySettings(step, message)) return;

  if (step.session.compactQueued) {
    step.update({ compactQueued: false });
    requestTurn(step, 'compact');
    step.effects.push({ type: 'compact' });
  } else if (message) {
    step.putMessage({ ...message, mode: 'follow-up', delivery: 'sent' });
    if (needsReadOnly(message) && step.session.mode?.access !== 'read-only') {
      markRefused(step, message.id, 'The agent did not confirm read-only mode, so this was not sent.');
      advance(step);
      return;
    }
    step.effects.push({ type: 'send', message: withGoalStated(step, message) });
    requestTurn(step, message.review ? 'review' : 'work', message);
  }
}

/** Returns whether the agent has the profile and the settings that its next turn needs. */
function applySettings(step: Step, next: Message | undefined): boolean {
  const { applied, workingSubagents, elsewhere } = step.session;
  if (elsewhere) return true;
  if (!applied?.confirmed) return false;
  const isAtRest = workingSubagents === 0 && !step.requests.some(({ blocking }) => blocking);
  if (next && isAtRest && needsRestart(step, applied)) {
    step.effects.push({ type: 'close' });
    open(step);
    return false;
  }
  const settings =
    next && needsReadOnly(next) ? { ...wantedSettings(step), ...READ_ONLY } : wantedSettings(step);
  if (isDeepStrictEqual(settings, applied.settings)) return true;
  // Sub-agents that outlast their turn keep its mode: those of a review must stay read-only.
  if (!isAtRest) return false;
  step.update({ applied: { ...applied, settings, confirmed: false } });
  step.effects.push({ type: 'configure', settings });
  return false;
}

function needsRestart({ around, record }: Step, applied: NonNullable<Session['applied']>): boolean {
  const { profile, environment } = around.setup();
  // An agent that has outlived a supervisor still has the variables that were lost with that.
  const { now, whole } = environment();
  const hasNewVariables = applied.variables !== now && applied.variables !== whole;
  // They can wait, and a restart would end its servers and wake-ups.
  const takesVariables = hasNewVariables && !record.session.background?.length;
  return profile !== applied.profile || takesVariables || goalToCapFor(record) !== applied.cappedFor;
}

function needsReadOnly({ review, readOnly }: Message): boolean {
  return Boolean(review || readOnly);
}

/** Without undefined fields, so that it compares equal to what the store gives back. */
function wantedSettings({ around, session }: Step): AgentSettings {
  const screened = isScreened(around.origin, around.grantSnapshot()) || undefined;
  const given = [around.setup().defaults, session.settings, { screened }].flatMap((settings) =>
    Object.entries(settings),
  );
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

const ACTIVITIES = { work: 'Working', compact: 'Compacting', review: 'Reviewing' };

function requestTurn(step: Step, purpose: Turn['purpose'], message?: Message): void {
  const turn: Turn = {
    purpose,
    phase: 'requested',
    startedAt: step.around.now,
    message: message?.id,
    structured: message?.schema && true,
  };
  step.update({ turn, failure: null, activity: ACTIVITIES[purpose] });
  if (purpose === 'work') takeUpTurn(step);
}
