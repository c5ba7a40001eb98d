/** The one place that decides what goes to the agent next. */
import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../../model/message.ts';
import type { Settings, Turn } from '../../model/session.ts';
import { markRefused } from './outbox.ts';
import type { Step } from './step.ts';
import { settleTrust } from './trust.ts';

const FOR_REVIEW: Settings = {
  access: 'read-only',
  approvals: 'never',
  plan: false,
  network: false,
  addDirs: [],
};

export function advance(step: Step): void {
  const { link, turn, compactQueued } = step.session;
  const queued = step.outbox.filter(({ delivery }) => delivery === 'queued');
  if (link === 'closed' && (queued.length > 0 || compactQueued)) open(step);
  if (link !== 'open') return;
  if (turn) steerInto(step, turn, queued);
  else startNextTurn(step, queued);
}

/** `trust` is the person's answer about the directory, if it is given in this very step. */
export function open(step: Step, trust?: boolean): void {
  const { turn, workingSubagents, applied } = step.session;
  const { capabilities, profile, environment } = step.around.setup();
  const isRejoining = applied !== null && (turn !== null || workingSubagents > 0);
  const trusted = isRejoining ? applied.trusted : (trust ?? settleTrust(step));
  if (trusted === null) {
    step.update({ link: 'closed' });
    return;
  }
  const toApply = isRejoining ? applied : { settings: wantedSettings(step), profile, trusted };
  step.update({
    link: 'opening',
    capabilities,
    environment: environment(),
    applied: { ...toApply, confirmed: true },
  });
  step.effects.push({
    type: 'open',
    profileChanged: applied !== null && applied.profile !== toApply.profile,
  });
}

function steerInto(step: Step, turn: Turn, queued: Message[]): void {
  if (turn.purpose !== 'work' || turn.phase !== 'running' || !step.session.capabilities.steer) return;
  for (const message of queued.filter(({ mode }) => mode === 'steer')) {
    step.putMessage({ ...message, delivery: 'sent', note: null });
    step.effects.push({ type: 'steer', message });
  }
}

function startNextTurn(step: Step, [first]: Message[]): void {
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
    if (message.review && step.session.mode?.access !== 'read-only') {
      markRefused(
        step,
        message.id,
        'The agent did not confirm read-only mode, so the review was not started.',
      );
      advance(step);
      return;
    }
    requestTurn(step, message.review ? 'review' : 'work');
    step.effects.push({ type: 'send', message });
  }
}

/** Returns whether the agent has the profile and the settings that its next turn needs. */
function applySettings(step: Step, next: Message | undefined): boolean {
  const { applied, workingSubagents } = step.session;
  if (!applied?.confirmed) return false;
  const isAtRest = workingSubagents === 0 && !step.requests.some(({ blocking }) => blocking);
  if (next && isAtRest && step.around.setup().profile !== applied.profile) {
    step.effects.push({ type: 'close' });
    open(step);
    return false;
  }
  const settings = next?.review ? { ...wantedSettings(step), ...FOR_REVIEW } : wantedSettings(step);
  if (isDeepStrictEqual(settings, applied.settings)) return true;
  // Sub-agents that outlast their turn keep its mode: those of a review must stay read-only.
  if (!isAtRest) return false;
  step.update({ applied: { ...applied, settings, confirmed: false } });
  step.effects.push({ type: 'configure', settings });
  return false;
}

/** Without undefined fields, so that it compares equal to what the store gives back. */
function wantedSettings(step: Step): Settings {
  const given = [step.around.setup().defaults, step.session.settings].flatMap((settings) =>
    Object.entries(settings),
  );
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

const ACTIVITIES = { work: 'Working', compact: 'Compacting', review: 'Reviewing' };

function requestTurn(step: Step, purpose: Turn['purpose']): void {
  const turn = { purpose, phase: 'requested', startedAt: step.around.now } as const;
  step.update({ turn, failure: null, activity: ACTIVITIES[purpose] });
}
