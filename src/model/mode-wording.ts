/** Access and approvals in a newcomer's words. The values themselves are for flags and config.toml. */
import type { Access, Approvals, Mode } from './session.ts';

export const ACCESS_WORDS: Record<Access, string> = {
  'read-only': 'read-only',
  workspace: 'can edit here',
  full: 'full access',
};

/** They follow the access: "can edit here, asks for more". */
export const APPROVALS_WORDS: Record<Approvals, string> = {
  ask: 'asks for more',
  strict: 'asks about everything',
  never: 'is denied more',
  granted: 'gets more only by grants',
  auto: 'asks its reviewer for more',
};

export const MEANINGS: Record<Access | Approvals, string> = {
  'read-only': 'It may read, and change nothing.',
  workspace: 'It may change files in its directory.',
  full: 'No sandbox: it may do whatever you can.',
  ask: 'It asks before going beyond its access.',
  strict: 'It asks about every command and edit that it can.',
  never: 'Whatever it would ask you is denied.',
  granted: 'Your grants decide in your place, and the rest is denied.',
  auto: "The agent's own reviewer decides in your place.",
};

/** Full access leaves nothing more to ask for. */
export function describeRights({ access, approvals }: Pick<Mode, 'access' | 'approvals'>): string {
  if (access === 'full' && approvals !== 'strict') return ACCESS_WORDS.full;
  return `${ACCESS_WORDS[access]}, ${APPROVALS_WORDS[approvals]}`;
}
