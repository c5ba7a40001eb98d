/** Puts a person's own keys into the action table. An action keeps its caution, whichever key leads to it. */

import { suggest } from '../../config/nearest.ts';
import type { Action, ActionGroup, ActionTable } from '../core/action.ts';
import { ANYWHERE } from '../core/anywhere.ts';
import { isGuarded } from '../core/guard.ts';
import { isCharacter, keyLabel, readKey } from '../core/key-label.ts';
import { oncePer } from '../core/memo.ts';
import type { ActionId } from '../core/view.ts';
import { KEYMAPS } from './keys.ts';

interface Bindings {
  /** From an action's id to the keys that replace its own. */
  keys: Record<string, string[]>;
  fault(path: string[], cause: string): Error;
}

/** Some terminals send Enter as Ctrl+J, and with any modifier as plain Enter. */
const ENTER = /(^|\+)enter$|^ctrl\+j$/;
const ESCAPE = /(^|\+)escape$/;
/** Tab leads to the approval bar and through it, and Space pages it. */
const TAB_OR_SPACE = /(^|\+)tab$|^space$/;

/** People's files have `landing.…` and `landing-text.…` from version 0.1.0, for the keys of a commit or a merge. */
function presentId(id: string): string {
  return id.replace(/^landing(?=(-text)?\.)/, 'merge');
}

/** Throws the first fault. */
export function rebind(table: ActionTable, { keys, fault }: Bindings): ActionTable {
  const entries = table.flatMap(({ actions }) => actions);
  const chosen = new Map<string, string[]>();
  const keysOf = (action: Action) => {
    const { id, sameKeysAs, keys: usual } = action;
    const names = chosen.get(sameKeysAs ?? id);
    if (!names || !sameKeysAs || names.length > 0) return names ?? usual;
    // On a page of its own, it needs a key even if the action that it follows is left to the palette.
    return inReachOf(action).has(sameKeysAs) ? names : usual;
  };

  const writtenAs = new Map(Object.keys(keys).map((id) => [presentId(id), id]));
  const rebound = Object.entries(keys).map(([id, written]) => {
    const action = entries.find((entry) => entry.id === presentId(id));
    if (!action) throw fault(['keys', id], `there is no such action. ${nearestAction(id, entries)}`);
    const unreadable = written.find((key) => readKey(key) === null);
    if (unreadable !== undefined) {
      const examples = '"x", "X", "ctrl+x", "shift+tab" or "f2"';
      throw fault(['keys', id], `${JSON.stringify(unreadable)} is not a key. Write one such as ${examples}.`);
    }
    chosen.set(action.id, [...new Set(written.flatMap((key) => readKey(key) ?? []))]);
    return action;
  });
  const persons = entries.filter(({ id, sameKeysAs }) =>
    rebound.some((own) => own.id === (sameKeysAs ?? id)),
  );
  for (const action of entries) {
    if (!action.spareKeys || chosen.has(action.id)) continue;
    const taken = persons.filter((other) => inReachOf(action).has(other.id)).flatMap(keysOf);
    const isFree = (key: string) => !taken.includes(key);
    const kept = action.keys.filter(isFree);
    chosen.set(action.id, kept.length > 0 ? kept : action.spareKeys.filter(isFree).slice(0, 1));
  }
  for (const action of rebound) {
    const names = chosen.get(action.id) ?? [];
    const cause = objection(action, names, entries) ?? clash(action, entries, keysOf);
    if (cause) throw fault(['keys', writtenAs.get(action.id) ?? action.id], cause);
  }

  return table.map((group) => ({
    ...group,
    actions: group.actions.map((action) => ({ ...action, keys: keysOf(action) })),
  }));
}

/** There are too many ids to list, so without a near one it lists those of the group, or points to the reference. */
function nearestAction(typed: string, entries: Action[]): string {
  const ids = entries.map(({ id }) => id);
  const byVerb = ids.filter((id) => id.endsWith(`.${typed}`));
  const inGroup = ids.filter((id) => id.startsWith(`${typed.split('.')[0]}.`));
  const candidates = [byVerb, inGroup].find(({ length }) => length > 0);
  const advice = suggest(typed, candidates ?? ids);
  return candidates || advice.endsWith('?') ? advice : 'docs/keys.md lists the ids.';
}

function objection(action: Action, names: string[], entries: Action[]): string | null {
  if (action.sameKeysAs) return `it has the keys of ${action.sameKeysAs}. Rebind that instead.`;
  if (action.fixed) return 'its keys cannot be changed. Remove this line.';
  if (names.length === 0 && !action.palette) return 'it needs a key, since the palette does not offer it.';
  const guarded = entries.some(
    ({ id, sameKeysAs, caution }) => (sameKeysAs ?? id) === action.id && isGuarded(caution),
  );
  const isWhileTyping = keymapsWith(action).some(({ takesText }) => takesText);
  for (const name of names.filter((key) => !action.keys.includes(key))) {
    const key = keyLabel(name);
    if (ESCAPE.test(name)) return 'Esc only ever goes back. Choose another key.';
    if (guarded && (ENTER.test(name) || TAB_OR_SPACE.test(name)))
      return `${key} is pressed too easily to decide anything. Choose another key.`;
    if (isWhileTyping && isCharacter(name))
      return `${key} could no longer be typed there. Choose a key with Ctrl, or a function key.`;
  }
  return null;
}

/** Two actions that share a key as they come are built to take turns, and may share any other. */
function clash(
  action: Action,
  entries: Action[],
  keysOf: (action: Action) => readonly string[],
): string | null {
  const inReach = inReachOf(action);
  for (const other of entries) {
    const takeTurns = other === action || other.keys.some((key) => action.keys.includes(key));
    // `\ Enter` is a sequence of its own, and takes no key away.
    const isSequence = other.keysLabel?.includes(' ');
    if (!inReach.has(other.id) || other.sameKeysAs || takeTurns || isSequence) continue;
    const shared = keysOf(action).find((key) => keysOf(other).includes(key));
    if (shared === undefined) continue;
    const remedy = other.fixed ? 'Choose another key.' : 'Choose another key, or rebind that too.';
    return `${keyLabel(shared)} is already the key of ${other.id}. ${remedy}`;
  }
  return null;
}

const idsIn = oncePer(({ groups }: { groups: readonly ActionGroup[] }): ActionId[] =>
  [...groups, ANYWHERE].flatMap(({ actions }) => actions.map(({ id }) => id)),
);

const inReachOf = oncePer((action: Action) => new Set(keymapsWith(action).flatMap(idsIn)));

function keymapsWith({ id }: Action) {
  return KEYMAPS.filter((keymap) => idsIn(keymap).includes(id));
}
