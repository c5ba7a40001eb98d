/** The mouse only moves and unfolds. Nothing here leads to a call. */
import type { Mouse } from '../../terminal/input.ts';
import { actionNamed, keyOf, scopesOf } from '../actions/lookup.ts';
import { type Change, changed, notify } from '../change.ts';
import { type Body, layoutOf } from '../layout.ts';
import { type ListRow, select } from '../list/rows.ts';
import { listWindow } from '../list/window.ts';
import { paneOf } from '../pane/pane.ts';
import { toggleFold, transcriptOf, transcriptWindow, withReading } from '../pane/reading.ts';
import type { Scene } from '../scene.ts';
import { canUnfold } from '../transcript/item-lines.ts';
import { PANE } from '../view.ts';
import { fieldOf } from '../writing/field.ts';

/** Each is also the start of the ids of the actions that move in it. */
type Region = Body | 'list' | 'transcript' | 'approval' | 'grant-review' | 'goal-review';

/** Here a turn of the wheel passes one entry, and elsewhere several lines. */
const LISTS: Region[] = ['list', 'palette', 'grants', 'import'];
const WHEEL_LINES = 3;

export function handleMouse(scene: Scene, mouse: Mouse): Change {
  const under = regionAt(scene, mouse);
  if (!under) return {};
  const { region, row } = under;
  const { focus } = scene.view;
  // The rest of a sentence, or the key that confirms, must not land on another session.
  const isBusy = focus.type === 'confirm' || fieldOf(scene) !== null;
  const heard = { lastKeyAt: scene.now };
  if (mouse.action !== 'click') {
    if (region === 'list' && isBusy) return {};
    return { ...heard, ...scroll(scene, region, mouse.action === 'wheel-up' ? 'up' : 'down') };
  }
  if (region !== 'list' && region !== 'transcript') return {};
  if (isBusy) return notify('ignored', `Ignored the click: ${wayOut(scene)} leaves this first.`);
  return { ...heard, ...(region === 'list' ? clickList(scene, row) : clickTranscript(scene, row)) };
}

function regionAt(scene: Scene, { x, y }: Mouse): { region: Region; row: number } | null {
  const { header, away, body, bar, shows, listWidth } = layoutOf(scene);
  const row = y - header - away.length;
  if (row >= body) return row < body + bar ? { region: 'approval', row: row - body } : null;
  if (row < 0) return null;
  if (shows === 'grant-form') return { region: 'grant-review', row };
  if (shows === 'goal-form') return { region: 'goal-review', row };
  if (shows === 'form' || shows === 'handoff') return null;
  if (shows !== 'panes') return { region: shows, row };
  return x < listWidth
    ? { region: 'list', row }
    : { region: 'transcript', row: row - paneOf(scene).heading.length };
}

function scroll(scene: Scene, region: Region, direction: 'up' | 'down'): Change {
  const action = actionNamed(scene, `${region}.${direction}`);
  const steps = LISTS.includes(region) ? 1 : WHEEL_LINES;
  let change: Change = {};
  for (let step = 0; action && step < steps; step += 1) {
    const outcome = action.run(changed(scene, change), '');
    if (typeof outcome !== 'string') change = { ...change, ...outcome };
  }
  return change;
}

function clickList(scene: Scene, row: number): Change {
  const { heading, heightOf, shown } = listWindow(scene);
  const byLine = shown.flatMap((listed) => Array<ListRow>(heightOf(listed)).fill(listed));
  const clicked = byLine[row - (heading ? 1 : 0)];
  if (!clicked) return {};
  return {
    ...select(scene, clicked.record.session.id, clicked.subagent),
    pane: 'list',
    focus: PANE,
    notice: null,
  };
}

/** An item folds by its first row, so that a click in its output does not take the output away. */
function clickTranscript(scene: Scene, row: number): Change {
  const place = transcriptWindow(scene).rows[row];
  const item = place?.text ? transcriptOf(scene)?.items[place.index] : undefined;
  if (!item) return {};
  const picked: Change = {
    ...withReading(scene, { picked: item.seq }),
    pane: 'transcript',
    focus: PANE,
    notice: null,
  };
  const folds = canUnfold(item) && (place?.line === 0 || !scene.view.reading.unfolded.has(item.seq));
  return folds ? { ...picked, ...toggleFold(changed(scene, picked), item) } : picked;
}

function wayOut(scene: Scene): string {
  const exits = ['composer.leave', 'prompt.cancel', 'search.cancel', 'confirm.cancel'];
  const id = exits.find((exit) => scopesOf(scene).some((scope) => exit.startsWith(`${scope}.`)));
  return keyOf(scene, id ?? '');
}
