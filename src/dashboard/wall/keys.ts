import { type Action, type ActionGroup, backKey, type Handler, WATCHING_ALL } from '../core/action.ts';
import { changed } from '../core/change.ts';
import { withAdvice } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { select } from '../list/rows.ts';
import { FOLLOWING } from '../transcript/reading.ts';
import { tilesAcross } from './grid.ts';
import { wantedRecords } from './places.ts';
import { closeWall, openWall, type Places, wallInFront } from './wall.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    wall: 'open' | 'down' | 'up' | 'next' | 'previous' | 'read' | 'close';
  }
}

export const TOGGLE_WALL: Action = {
  id: 'wall.open',
  keys: ['W'],
  spareKeys: [],
  title: 'Show the wall of live sessions side by side, or the list again',
  serves: WATCHING_ALL,
  caution: 'last',
  palette: true,
  run(scene) {
    if (wallInFront(scene)) return closeWall(scene);
    if (scene.view.wall) return { pane: 'list' };
    const opened = openWall(scene);
    if (scene.purpose.type === 'watch' || wantedRecords(changed(scene, opened)).length > 0) return opened;
    return withAdvice(scene, 'No session works or needs you', 'list.mark', 'marks one for the wall');
  },
};

/** `ahead` gives the places that lie that way, the best first. Empty ones are passed over. */
function move(ahead: (places: Places, at: number, scene: Scene) => Places): Handler {
  return (scene) => {
    const { wall, selected } = scene.view;
    const places = wall?.places ?? [];
    const next = ahead(places, places.indexOf(selected), scene).find((id) => id !== null);
    return next ? select(scene, next) : {};
  };
}

/** Where the column has no further tile, to any in the rows beyond. */
function byRow(step: -1 | 1): Handler {
  return move((places, at, scene) => {
    const across = tilesAcross(scene);
    const rowOf = (index: number) => Math.floor(index / across);
    const beyond = [...places.keys()].filter((index) => (rowOf(index) - rowOf(at)) * step > 0);
    if (step < 0) beyond.reverse();
    const inColumn = beyond.filter((index) => index % across === at % across);
    return [...inColumn, ...beyond].map((index) => places[index] ?? null);
  });
}

export const WALL: ActionGroup = {
  title: 'Wall',
  serves: WATCHING_ALL,
  actions: [
    {
      id: 'wall.down',
      keys: ['j', 'down'],
      sameKeysAs: 'list.down',
      title: 'To the tile below',
      caution: 'harmless',
      run: byRow(1),
    },
    {
      id: 'wall.up',
      keys: ['k', 'up'],
      sameKeysAs: 'list.up',
      title: 'To the tile above',
      caution: 'harmless',
      run: byRow(-1),
    },
    {
      id: 'wall.next',
      // Too many words start with h or l for those to get past the guard.
      keys: ['right'],
      spareKeys: ['>'],
      title: 'To the next tile',
      caution: 'harmless',
      run: move((places, at) => places.slice(at + 1)),
    },
    {
      id: 'wall.previous',
      keys: ['left'],
      spareKeys: ['<'],
      title: 'To the tile before',
      caution: 'harmless',
      run: move((places, at) => places.slice(0, Math.max(0, at)).reverse()),
    },
    {
      id: 'wall.read',
      keys: ['enter'],
      spareKeys: ['space'],
      title: "Read the tile's session in the whole window",
      hint: 'read',
      run: ({ view: { wall, selected } }) =>
        selected !== null && wall?.places.includes(selected)
          ? { pane: 'transcript', fillsWindow: true, reading: FOLLOWING, inSight: null }
          : 'No session is selected.',
    },
    backKey('wall.close', 'Back to the list', closeWall),
  ],
};
