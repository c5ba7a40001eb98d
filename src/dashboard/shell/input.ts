/** From a key to a change: find what it would do, ask the guard, then do it or say why not. */

import type { Input, Key, Paste } from '../../terminal/input.ts';
import { afterActivity } from '../attention/absence.ts';
import { attempt } from '../core/action.ts';
import { type Change, changed, notify } from '../core/change.ts';
import { type IgnoreReason, isGuarded, judge, judgeSilence, type Keystroke } from '../core/guard.ts';
import { keyLabel } from '../core/key-label.ts';
import { actionFor, actionsInReach } from '../core/lookup.ts';
import { fieldOf, focusedPage } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { requestShown } from '../inbox/bar.ts';
import { inboxKey, openRequests } from '../inbox/inbox.ts';
import { typeInto } from '../writing/text.ts';
import { keyMeant, letterCaseOf, whyUnbound } from './key-meant.ts';
import { checkGuess, guessAfter } from './layout-guess.ts';
import { handleMouse } from './mouse.ts';

export function handleInput(scene: Scene, input: Input): Change {
  if (input.type === 'focus' && !input.focused) return { presence: 'elsewhere' };
  const absence = afterActivity(scene);
  if (input.type === 'focus') return { presence: 'here', absence };
  if (scene.view.leaving) return {};
  if (input.type === 'mouse') return { ...handleMouse(scene, input), absence };

  const stroke = strokeOf(scene, input);
  const { guard, verdict } = judge(scene.view.guard, stroke, shownFor(scene, stroke.name));
  const cutShort = scene.view.guard.waiting;
  const isProse = verdict.type === 'ignore' && verdict.objection !== 'unbound';
  const heard: Change = {
    guard,
    ...(input.type === 'key' && { layoutGuess: guessAfter(scene, input, stroke, isProse) }),
    absence,
    presence: scene.view.presence === 'unknown' ? 'unknown' : 'here',
    lastKeyAt: scene.now,
    ...(cutShort ? objectTo(scene, cutShort.name, cutShort.isGuess ? 'guess' : 'hurried') : { notice: null }),
  };

  switch (verdict.type) {
    case 'wait':
      return input.type === 'key' ? { ...heard, ...checkGuess(scene, input, stroke, guard) } : heard;
    case 'ignore': {
      const { onOtherKey } = focusedPage(scene);
      const cause = stroke.role === 'unbound' ? whyUnbound(stroke) : null;
      if (onOtherKey && stroke.role === 'unbound') {
        const hint = cause ? notify('ignored', `Cancelled by ${keyLabel(stroke.name)}: ${cause}`) : {};
        return { ...heard, ...onOtherKey(changed(scene, heard), scene.view.focus), ...hint };
      }
      if (cause && verdict.objection === 'unbound')
        return { ...heard, ...notify('ignored', `Ignored ${keyLabel(stroke.name)}: ${cause}`) };
      return { ...heard, ...objectTo(scene, cutShort?.name ?? stroke.name, verdict.objection) };
    }
    case 'pass': {
      const next = changed(scene, heard);
      if (stroke.role !== 'text') return { ...heard, ...press(next, stroke.name) };
      const isCut = input.type === 'paste' && input.truncated;
      return {
        ...heard,
        ...typeInto(next, forEditor(input, stroke, verdict.restored)),
        ...(isCut ? notify('failed', 'The paste was too long, so only its start was taken.') : {}),
      };
    }
  }
}

/** Nothing has followed the key that waits. */
export function handleSilence(scene: Scene): Change {
  const { waiting } = scene.view.guard;
  if (!waiting) return {};
  const { guard, verdict } = judgeSilence(scene.view.guard, aimOf(scene, waiting.name));
  if (verdict.type === 'ignore') return { guard, ...objectTo(scene, waiting.name, verdict.objection) };
  const passed: Change = { guard, ...(waiting.isGuess && { layoutGuess: 'accepted', notice: null }) };
  return { ...passed, ...press(changed(scene, passed), waiting.name) };
}

function press(scene: Scene, key: string): Change {
  const action = actionFor(scene, key);
  return action ? attempt(action.run, scene, key) : {};
}

function strokeOf(scene: Scene, input: Key | Paste): Keystroke {
  const key = input.type === 'key' ? input : null;
  const name = key ? keyMeant(scene, key) : 'paste';
  const text = key?.text ?? null;
  // In a text a character is itself, whatever its key would do.
  const action = key && actionFor(scene, text !== null && fieldOf(scene) ? key.name : name);
  const needsCaution = text !== null || isGuarded(action?.caution);
  const types = needsCaution || ['paste', 'enter', 'ctrl+j', 'backspace'].includes(name);
  const letterCase = key && letterCaseOf(scene, key, name);
  const common = { name, text, letterCase, types, at: scene.now, aim: aimOf(scene, name) };
  if (!action) return { ...common, role: fieldOf(scene) ? 'text' : 'unbound' };
  return { ...common, role: needsCaution ? (action.caution ?? 'plain') : 'plain' };
}

function aimOf(scene: Scene, key: string): string {
  return actionFor(scene, key)?.shown?.(scene) ?? pageAim(scene);
}

function pageAim(scene: Scene): string {
  const { focus, pane, selected, message } = scene.view;
  const { aim, shown } = focusedPage(scene);
  if (aim) return aim(scene, focus);
  if (shown) return `${focus.type} ${shown(scene, focus)}`;
  return `${focus.type} ${pane} ${selected} ${pane === 'outbox' ? message : ''}`;
}

function forEditor(input: Key | Paste, { name }: Keystroke, restored: string | null): Key | Paste {
  if (input.type === 'paste') return input;
  return input.text === null ? { ...input, name } : { ...input, text: (restored ?? '') + input.text };
}

/** Short enough for one row of 40 columns. */
function objectTo(scene: Scene, name: string, objection: IgnoreReason): Change {
  if (name === 'paste') return notify('ignored', 'Ignored the paste: no text goes here.');
  const key = keyLabel(name);
  const toBar = openRequests(scene).length > 0 ? inboxKey(scene) : '';
  const texts: Record<IgnoreReason, string> = {
    prose: 'Ignored typing: no text goes here.',
    unbound: `Ignored ${key}: it does nothing here.`,
    hurried: `Ignored ${key}: pause, then press it alone.`,
    repeat: `Ignored ${key}: too quick. Press it again.`,
    unseen: `Ignored ${key}: this has only just appeared.`,
    late: `Ignored ${key}: ${toBar ? `${toBar} for the new request` : 'nothing is left to answer'}.`,
    changed: `Ignored ${key}: what it was for has changed.`,
    guess: `Cancelled ${key}: use a Latin layout.`,
    'caps-lock': `Ignored ${key}: Caps Lock? If not, repeat.`,
  };
  return notify('ignored', texts[objection]);
}

/** Names all that is on screen to be decided on. The guard waits for each by itself, and starts over when it changes. */
export function contentsShown(scene: Scene): string[] {
  const contents = [pageShown(scene), ...actionsInReach(scene).map(({ shown }) => shown?.(scene) ?? null)];
  return contents.filter((content) => content !== null);
}

function shownFor(scene: Scene, key: string): string | null {
  return actionFor(scene, key)?.shown?.(scene) ?? pageShown(scene);
}

function pageShown(scene: Scene): string | null {
  const { shown } = focusedPage(scene);
  return shown ? shown(scene, scene.view.focus) : requestShown(scene);
}
