/** From a key to a change: find what it would do, ask the guard, then do it or say why not. */
import type { Input, Key, Paste } from '../../terminal/input.ts';
import { afterActivity } from '../absence.ts';
import { attempt } from '../actions/action.ts';
import { keyLabel } from '../actions/key-label.ts';
import { actionFor, inboxKey } from '../actions/lookup.ts';
import { type Change, changed, notify } from '../change.ts';
import { openRequests } from '../inbox/inbox.ts';
import type { Scene } from '../scene.ts';
import { focusBehind } from '../view.ts';
import { fieldOf, typeInto } from '../writing/field.ts';
import { isGuarded, judge, judgeSilence, type Objection, type Stroke } from './guard.ts';
import { handleMouse } from './mouse.ts';
import { contentShown } from './shown.ts';

export function handleInput(scene: Scene, input: Input): Change {
  if (input.type === 'focus' && !input.focused) return { presence: 'elsewhere' };
  const absence = afterActivity(scene);
  if (input.type === 'focus') return { presence: 'here', absence };
  if (scene.view.leaving) return {};
  if (input.type === 'mouse') return { ...handleMouse(scene, input), absence };

  const stroke = strokeOf(scene, input);
  const { guard, verdict } = judge(scene.view.guard, stroke, contentShown(scene));
  const cutShort = scene.view.guard.waiting;
  const heard: Change = {
    guard,
    absence,
    presence: scene.view.presence === 'unknown' ? 'unknown' : 'here',
    lastKeyAt: scene.now,
    ...(cutShort ? objectTo(scene, cutShort.name, 'hurried') : { notice: null }),
  };

  switch (verdict.type) {
    case 'wait':
      return heard;
    case 'ignore': {
      const cancels = scene.view.focus.type === 'confirm' && stroke.role === 'unbound';
      if (cancels)
        return {
          ...heard,
          focus: focusBehind(scene.view.focus),
          ...notify('ignored', 'Cancelled: that was another key.'),
        };
      return { ...heard, ...objectTo(scene, cutShort?.name ?? stroke.name, verdict.objection) };
    }
    case 'pass': {
      const next = changed(scene, heard);
      if (stroke.role !== 'text') return { ...heard, ...press(next, stroke.name) };
      const isCut = input.type === 'paste' && input.truncated;
      return {
        ...heard,
        ...typeInto(next, withRestored(input, verdict.restored)),
        ...(isCut ? notify('failed', 'The paste was too long, so only its start was taken.') : {}),
      };
    }
  }
}

/** Nothing has followed the key that waits. */
export function handleSilence(scene: Scene): Change {
  const { waiting } = scene.view.guard;
  if (!waiting) return {};
  const { guard, verdict } = judgeSilence(scene.view.guard, aimOf(scene));
  if (verdict.type === 'ignore') return { guard, ...objectTo(scene, waiting.name, verdict.objection) };
  return { guard, ...press(changed(scene, { guard }), waiting.name) };
}

function press(scene: Scene, key: string): Change {
  const action = actionFor(scene, key);
  return action ? attempt(action.run, scene, key) : {};
}

function strokeOf(scene: Scene, input: Key | Paste): Stroke {
  const name = input.type === 'key' ? input.name : 'paste';
  const isCharacter = input.type === 'key' && input.text !== null;
  const action = input.type === 'key' ? actionFor(scene, name) : undefined;
  const needsCaution = isCharacter || isGuarded(action?.caution);
  const types = needsCaution || ['paste', 'enter', 'ctrl+j', 'backspace'].includes(name);
  const common = { name, types, at: scene.now, aim: aimOf(scene) };
  if (!action) return { ...common, role: fieldOf(scene) ? 'text' : 'unbound' };
  return { ...common, role: needsCaution ? (action.caution ?? 'plain') : 'plain' };
}

function aimOf(scene: Scene): string {
  const { focus, pane, selected, message } = scene.view;
  if (focus.type === 'approval') return `${focus.request} ${contentShown(scene)}`;
  if (focus.type === 'grant-form' || focus.type === 'goal-form' || focus.type === 'landing')
    return `${focus.type} ${contentShown(scene)}`;
  return `${focus.type} ${pane} ${selected} ${pane === 'outbox' ? message : ''}`;
}

function withRestored(input: Key | Paste, restored: string | null): Key | Paste {
  const isCharacter = restored?.length === 1;
  return isCharacter && input.type === 'key' && input.text
    ? { ...input, text: restored + input.text }
    : input;
}

/** Short enough for one row of 40 columns. */
function objectTo(scene: Scene, name: string, objection: Objection): Change {
  if (name === 'paste') return notify('ignored', 'Ignored the paste: no text goes here.');
  const key = keyLabel(name);
  const toBar = openRequests(scene).length > 0 ? inboxKey(scene) : '';
  const texts: Record<Objection, string> = {
    prose: 'Ignored typing: no text goes here.',
    unbound: `Ignored ${key}: it does nothing here.`,
    hurried: `Ignored ${key}: pause, then press it alone.`,
    repeat: `Ignored ${key}: too quick. Press it again.`,
    unseen: `Ignored ${key}: this has only just appeared.`,
    late: `Ignored ${key}: ${toBar ? `${toBar} for the new request` : 'nothing is left to answer'}.`,
    changed: `Ignored ${key}: what it was for has changed.`,
  };
  return notify('ignored', texts[objection]);
}
