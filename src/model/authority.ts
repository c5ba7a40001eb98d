/** Promise 14 for settings: a child has at most what its parent has. Pure. */

import { canConfine } from './capabilities.ts';
import { Problem } from './problem.ts';
import { Access, type Approvals, modeFrom, type Session, type Settings } from './session.ts';

export type Authority = NonNullable<Session['authority']>;

/** Under each, those that let nothing more through. */
const NARROWER: Record<Approvals, Approvals[]> = {
  auto: ['ask', 'strict', 'granted', 'never'],
  ask: ['strict', 'granted', 'never'],
  granted: ['never'],
  strict: [],
  never: [],
};

function lesser(a: Access, b: Access = a): Access {
  return Access.options.find((each) => each === a || each === b) ?? 'read-only';
}

/** The lesser of what is in force and what the person has asked for, which may still wait for a turn to end. */
export function authorityOf(session: Session): Authority {
  const { mode, applied, settings, link, authority: earlier } = session;
  // A review is read-only for one turn, which must not narrow the children for good.
  const isPassing = applied?.settings.access === 'read-only' && settings.access !== 'read-only';
  const isModeItsOwn = link === 'open' && applied?.confirmed && !isPassing;
  const inForce = (isModeItsOwn ? mode : (earlier ?? mode)) ?? modeFrom(settings, '');
  const access = lesser(inForce.access, settings.access);
  const network =
    access === inForce.access ? inForce.network && settings.network !== false : settings.network;
  return {
    access,
    approvals: settings.approvals ?? inForce.approvals,
    network: access === 'full' || Boolean(network),
    addDirs:
      access === 'read-only' ? [] : inForce.addDirs.filter((dir) => settings.addDirs?.includes(dir) ?? true),
    sandbox: access !== 'full' && Boolean(settings.sandbox ?? applied?.settings.sandbox),
  };
}

/** It names each of the five, so that neither a profile nor the agent's own config has a say. */
export function within(
  authority: Authority,
  { settings, capabilities }: Pick<Session, 'settings' | 'capabilities'>,
): Settings {
  const access = lesser(authority.access, settings.access);
  const wanted = settings.approvals ?? authority.approvals;
  const approvals = NARROWER[authority.approvals].includes(wanted) ? wanted : authority.approvals;
  const { addDirs = authority.addDirs } = settings;
  return {
    ...settings,
    access,
    approvals: approvals === 'auto' && !capabilities.autoApprovals ? 'ask' : approvals,
    network: authority.network && settings.network !== false,
    addDirs: access === 'read-only' ? [] : addDirs.filter((dir) => authority.addDirs.includes(dir)),
    sandbox: authority.sandbox || Boolean(settings.sandbox),
    delegate: 0,
  };
}

export function canBeHeldTo({ access, approvals, sandbox }: Settings, { capabilities }: Session): boolean {
  if (capabilities.enforcement === 'none' && (access !== 'full' || approvals === 'strict')) return false;
  return !sandbox || canConfine(capabilities);
}

/** For the person's own change to a child's settings. */
export function checkWithinParent(child: Session, settings: Settings, parent: Session | undefined): void {
  const allowed = parent?.authority && within(parent.authority, { ...child, settings });
  const keys = ['access', 'approvals', 'network', 'addDirs', 'sandbox', 'delegate'] as const;
  if (allowed && keys.some((key) => String(allowed[key]) !== String(settings[key])))
    throw new Problem(
      'usage',
      `A child has no more than its parent, and no children. Change the settings of ${parent.name} first.`,
    );
}
