/** The mode that Claude Code's settings ask for. Those of a repository can only narrow it. */
import type { Settings } from '../../model/session.ts';
import type { Environment } from '../../system/environment.ts';
import { personalSettings, restrictionsFor, type SettingsStack } from './restrictions.ts';
import { type Fields, readSettingsFiles, valueAt } from './settings-files.ts';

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

/** For before there is a session, so without an administrator's settings, which only Claude Code itself can tell. */
export async function ownSettings(cwd: string, environment: Environment): Promise<Settings> {
  const stack = { ...(await readSettingsFiles(cwd, environment)), environment, isLoaded: true, managed: {} };
  const layers = [stack.user, ...stack.files.filter(({ isFound }) => isFound).map(({ fields }) => fields)];
  const strongest = (key: string) =>
    layers
      .map((fields) => valueAt(fields, key))
      .findLast((value): value is string => typeof value === 'string');
  const given = (variable: string, key: string) =>
    strongest(`env.${variable}`) || environment[variable] || strongest(key) || undefined;
  return {
    ...ownMode(stack),
    model: given('ANTHROPIC_MODEL', 'model'),
    effort: given('CLAUDE_CODE_EFFORT_LEVEL', 'effortLevel'),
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
