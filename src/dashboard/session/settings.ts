/** How a session's settings are put into words, and which changes give its agent more freedom. */

import { describeBrowser } from '../../model/browser.ts';
import { MEANINGS } from '../../model/mode-wording.ts';
import { Access, holdsAtOnce, isSandboxed, type Session, type Settings } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { call, type Effect, notify } from '../core/change.ts';

export const NETWORK_MEANINGS = {
  off: 'It asks before it uses the network.',
  on: 'It may use the network without asking.',
};

export const SANDBOX_MEANINGS = {
  off: 'Its commands are asked about, and then run with your rights.',
  on: 'Its commands are confined to its access, and run unasked.',
};

/** How many children may work at once, as it is offered. */
export const CHILD_COUNTS = [0, 1, 2, 3, 5, 8];
export const DELEGATION_MEANING =
  'It can hand tasks to other agents, without asking. They have no more access than it has, and spend from its budget.';

const CHANGEABLE = ['access', 'approvals', 'sandbox', 'network', 'plan', 'model', 'effort'] as const;
type Changeable = (typeof CHANGEABLE)[number];

/** What the person calls the agent. Not yet cleaned. */
export function agentName({ profile, agent }: Session): string {
  return profile ?? agent;
}

/** What the next turn will have: a change that still waits, or else what the agent reports. */
export function upcoming<K extends Changeable>(session: Session, key: K) {
  return (isWaiting(session, key) ? null : inForce(session)?.[key]) ?? session.settings[key];
}

/** The changes that the agent has not been given yet, in words. Empty if there are none. */
export function waitingChanges(session: Session): string {
  const waits = (key: Changeable) =>
    isWaiting(session, key) && !holdsAtOnce(session, { [key]: session.settings[key] });
  const keys = session.mode ? CHANGEABLE.filter(waits) : [];
  return describeSettings(Object.fromEntries(keys.map((key) => [key, session.settings[key]])));
}

function inForce(session: Session) {
  return session.mode && { ...session.mode, sandbox: isSandboxed(session) };
}

function isWaiting(session: Session, key: Changeable): boolean {
  const { settings, applied } = session;
  const isGiven = applied?.confirmed === true && applied.settings[key] === settings[key];
  return settings[key] !== undefined && settings[key] !== inForce(session)?.[key] && !isGiven;
}

export function describeSettings(settings: Settings): string {
  const { access, approvals, sandbox, network, plan, model, effort, delegate } = settings;
  const words = [
    access && `${access} access`,
    approvals && `approvals ${approvals}`,
    sandbox !== undefined && `sandbox ${sandbox ? 'on' : 'off'}`,
    network !== undefined && `network ${network ? 'on' : 'off'}`,
    plan !== undefined && `plan mode ${plan ? 'on' : 'off'}`,
    model && `model ${model}`,
    effort && `effort ${effort}`,
    delegate !== undefined && (delegate > 0 ? `delegation, ${delegate} at a time` : 'no delegation'),
    settings.browser && describeBrowser(settings.browser),
  ];
  return cleanLine(words.filter(Boolean).join(', '));
}

/** A setting that is not yet known counts as the tightest. A sandbox counts both ways: on, less is asked, and off, less is confined. */
export function loosens(
  session: Session,
  { access, approvals, sandbox, network, delegate = 0 }: Settings,
): boolean {
  const rank = (level: Access = 'read-only') => Access.options.indexOf(level);
  return (
    rank(access) > rank(upcoming(session, 'access')) ||
    (approvals !== undefined && approvals !== 'strict' && approvals !== upcoming(session, 'approvals')) ||
    (sandbox !== undefined && sandbox !== Boolean(upcoming(session, 'sandbox'))) ||
    delegate > (session.settings.delegate ?? 0) ||
    (network === true && !upcoming(session, 'network'))
  );
}

/** Of a change of one setting that `loosens`. */
export function meaningOf({ access, approvals, sandbox, delegate }: Settings): string {
  if (delegate) return DELEGATION_MEANING;
  const level = access ?? approvals;
  if (level) return MEANINGS[level];
  return sandbox === undefined ? NETWORK_MEANINGS.on : SANDBOX_MEANINGS[sandbox ? 'on' : 'off'];
}

export function waitsForTurn(session: Session, settings: Settings): boolean {
  return session.turn !== null && !holdsAtOnce(session, settings);
}

export function changeSettings(session: Session, settings: Settings, afterwards?: Effect): Effect {
  const report = `${waitsForTurn(session, settings) ? 'After this turn' : 'Set'}: ${describeSettings(settings)}.`;
  const done = () => ({ ...notify('done', report), effect: afterwards });
  return call('session/set', { session: session.id, settings }, { done });
}
