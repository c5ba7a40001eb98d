/** The mouse only moves and unfolds. Nothing here leads to a call. */

import type { Mouse } from '../../terminal/input.ts';
import { type Change, changed, notify } from '../core/change.ts';
import { actionNamed, keyOf } from '../core/lookup.ts';
import { fieldOf, focusedPage, focusInSight, pageOf } from '../core/page.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import { PANE } from '../core/view.ts';
import { toggleGroup } from '../list/folding.ts';
import { type ListRow, select, selectRow } from '../list/rows.ts';
import { listWindow } from '../list/window.ts';
import { mainPane } from '../pane/pane.ts';
import { paneLayout } from '../pane/pane-layout.ts';
import { contentOf, toggleFold, transcriptWindow, withReading } from '../pane/reading.ts';
import { canUnfold } from '../transcript/item-lines.ts';
import { sessionAt } from '../wall/grid.ts';

type Region = 'list' | 'wall' | 'transcript' | 'approval' | 'body';

const WHEEL_LINES = 3;

export function handleMouse(scene: Scene, mouse: Mouse): Change {
  const under = regionAt(scene, mouse);
  if (!under) return {};
  const { region, row } = under;
  const { dock, wayOut, yieldsToClick } = focusedPage(scene);
  // The rest of a sentence, or the key that confirms, must not land on another session.
  const isBusy = dock !== undefined || fieldOf(scene) !== null;
  const heard = { lastKeyAt: scene.now };
  if (mouse.action !== 'click') {
    if (region === 'wall' || (region === 'list' && isBusy)) return {};
    return { ...heard, ...scroll(scene, region, mouse.action === 'wheel-up' ? 'up' : 'down') };
  }
  if (region === 'approval' || region === 'body') return {};
  if (isBusy && !yieldsToClick?.(scene, scene.view.focus))
    return notify(
      'ignored',
      `Ignored the click: ${wayOut ? keyOf(scene, wayOut) : 'Esc'} leaves this first.`,
    );
  if (region === 'wall') return { ...heard, ...clickWall(scene, mouse.x, row) };
  return { ...heard, ...(region === 'list' ? clickList(scene, row) : clickTranscript(scene, row)) };
}

function regionAt(scene: Scene, { x, y }: Mouse): { region: Region; row: number } | null {
  const { header, away, body, bar, shows, listWidth } = layoutOf(scene);
  const row = y - header - away.length;
  if (row >= body) return row < body + bar ? { region: 'approval', row: row - body } : null;
  if (row < 0) return null;
  if (shows !== 'panes') return { region: shows === 'wall' ? 'wall' : 'body', row };
  return x < listWidth
    ? { region: 'list', row }
    : { region: 'transcript', row: row - paneLayout(mainPane(scene)).heading.length };
}

function scroll(scene: Scene, region: Exclude<Region, 'wall'>, direction: 'up' | 'down'): Change {
  const wheel =
    region === 'body'
      ? pageOf(scene, focusInSight(scene)).wheel
      : { moves: region, byEntry: region === 'list' };
  const action = wheel && actionNamed(scene, `${wheel.moves}.${direction}`);
  const steps = wheel?.byEntry ? 1 : WHEEL_LINES;
  let change: Change = {};
  for (let step = 0; action && step < steps; step += 1) {
    const outcome = action.run(changed(scene, change), '');
    if (typeof outcome !== 'string') change = { ...change, ...outcome };
  }
  return change;
}

function clickList(scene: Scene, row: number): Change {
  const { hasTitle, heightOf, shown } = listWindow(scene);
  const byLine = shown.flatMap((listed) => Array<ListRow>(heightOf(listed)).fill(listed));
  const clicked = byLine[row - (hasTitle ? 1 : 0)];
  if (!clicked) return {};
  const outcome = clicked.type === 'heading' ? toggleGroup(scene, clicked.group) : selectRow(scene, clicked);
  if (typeof outcome === 'string') return notify('ignored', outcome);
  return { ...outcome, pane: 'list', focus: PANE, notice: null };
}

function clickWall(scene: Scene, x: number, row: number): Change {
  const session = sessionAt(scene, x, row);
  return session ? { ...select(scene, session), focus: PANE, notice: null } : {};
}

/** An item folds by its first row, so that a click in its output does not take the output away. */
function clickTranscript(scene: Scene, row: number): Change {
  const place = transcriptWindow(mainPane(scene)).rows[row];
  const item = place?.text ? contentOf(mainPane(scene)).items[place.index] : undefined;
  if (!item) return {};
  const picked: Change = {
    ...withReading(mainPane(scene), { picked: item.seq }),
    pane: 'transcript',
    focus: PANE,
    notice: null,
  };
  const folds = canUnfold(item) && (place?.line === 0 || !scene.view.reading.unfolded.has(item.seq));
  return folds ? { ...picked, ...toggleFold(mainPane(changed(scene, picked)), item) } : picked;
}
