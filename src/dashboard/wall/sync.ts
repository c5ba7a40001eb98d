/** Keeps the tiles and the cursor true while sessions start, finish and go. */

import { type Change, notify } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { sessionOf } from '../core/view.ts';
import { select } from '../list/rows.ts';
import { capacityOf } from './grid.ts';
import { placesFor } from './places.ts';
import { closeWall, type Wall, wallInFront } from './wall.ts';

export function syncWall(scene: Scene): Change {
  const wall = wallInFront(scene);
  if (!wall) return {};
  const { focus, marked, archive, selected } = scene.view;
  // Only the list can show these, and the palette offers them from anywhere.
  if (focus.type === 'filter' || marked.length > 0 || archive) return closeWall(scene);

  const sized = resized(wall, capacityOf(scene), selected);
  const places = placesFor(scene, sized);
  const moved = sized === wall && places === wall.places ? {} : { wall: { ...sized, places } };
  const first = places.find((id) => id !== null);
  if (first === undefined) {
    // A key would act on a session that is not in sight.
    if (scene.purpose.type !== 'manage') return moved;
    return {
      ...closeWall(scene),
      ...(!scene.view.notice && notify('done', 'No session is left on the wall.')),
    };
  }
  const keepsCursor = selected !== null && (places.includes(selected) || isVisiting(scene));
  return { ...moved, ...select(scene, keepsCursor ? selected : first) };
}

function resized(wall: Wall, capacity: number, selected: string | null): Wall {
  if (capacity === wall.capacity) return wall;
  const former = wall.beforeShrinking ?? wall.places;
  // The cursor may be on a tile that came while the window was small.
  const lacksCursor = selected !== null && wall.places.includes(selected) && !former.includes(selected);
  const places = lacksCursor ? [...former, selected] : former;
  return { ...wall, capacity, places, beforeShrinking: places.length > capacity ? places : null };
}

/** The bar or a page is about a session that has no tile, or a new session has yet to be listed. */
function isVisiting(scene: Scene): boolean {
  const { focus, beforeBar, selected } = scene.view;
  return beforeBar !== null || sessionOf(focus) === selected || !recordOf(scene, selected);
}
