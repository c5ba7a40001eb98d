/** The mode that Claude Code's settings ask for. Those of a repository can only narrow it. */
import type { Settings } from '../../model/session.ts';
import { personalSettings, restrictionsFor, type SettingsStack } from './restrictions.ts';
import { type Fields, valueAt } from './settings-files.ts';

const NARROWER = new Map<unknown, Settings>([
  ['dontAsk', { approvals: 'never' }],
  ['plan', { plan: true }],
]);

export function ownMode(stack: SettingsStack): Settings {
  const { managed, user, files, isLoaded } = stack;
  const personal = personalSettings(stack).map(nameIn).find(Boolean);
  const shared = files
    .filter(({ isFound, isPersonal }) => isLoaded && isFound && !isPersonal)
    .map(({ fields }) => nameIn(fields))
    .find((name) => name && name !== 'bypassPermissions');
  const bypasses = [personal, nameIn(managed) ?? nameIn(user)].every((name) => name === 'bypassPermissions');
  return {
    ...(bypasses && !shared && !forbidsFullAccess(stack) && { access: 'full' }),
    ...NARROWER.get(personal),
    ...NARROWER.get(shared),
  };
}

export function hasOwnAutoMode(stack: SettingsStack): boolean {
  return personalSettings(stack).map(nameIn).find(Boolean) === 'auto';
}

function nameIn(fields: Fields): unknown {
  return valueAt(fields, 'permissions.defaultMode');
}

export function forbidsFullAccess(stack: SettingsStack): boolean {
  return [stack.managed, stack.user, restrictionsFor(stack)].some(
    (fields) => valueAt(fields, 'permissions.disableBypassPermissionsMode') === 'disable',
  );
}
