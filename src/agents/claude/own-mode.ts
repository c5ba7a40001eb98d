/** The mode that Claude Code's settings ask for. Those of a repository can only narrow it. */
import type { Settings } from '../../model/session.ts';
import { personalSettings, restrictionsFor, type Standing } from './restrictions.ts';
import { type Fields, valueAt } from './settings-files.ts';

const NARROWER = new Map<unknown, Settings>([
  ['dontAsk', { approvals: 'never' }],
  ['plan', { plan: true }],
]);

export function ownMode(standing: Standing): Settings {
  const { managed, user, files, isLoaded } = standing;
  const nameIn = (fields: Fields) => valueAt(fields, 'permissions.defaultMode');
  const personal = personalSettings(standing).map(nameIn).find(Boolean);
  const shared = files
    .filter(({ isFound, isPersonal }) => isLoaded && isFound && !isPersonal)
    .map(({ fields }) => nameIn(fields))
    .find((name) => name && name !== 'bypassPermissions');
  const bypasses = [personal, nameIn(managed) ?? nameIn(user)].every((name) => name === 'bypassPermissions');
  return {
    ...(bypasses && !shared && !forbidsFullAccess(standing) && { access: 'full' }),
    ...NARROWER.get(personal),
    ...NARROWER.get(shared),
  };
}

export function forbidsFullAccess(standing: Standing): boolean {
  return [standing.managed, standing.user, restrictionsFor(standing)].some(
    (fields) => valueAt(fields, 'permissions.disableBypassPermissionsMode') === 'disable',
  );
}
