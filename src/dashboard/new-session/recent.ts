/** The repositories that were worked in lately, on each machine, with what was last chosen there. */

import { type LastChoices, type RecentRepository, withRecent } from '../../model/starting.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import { type Errand, soon } from '../core/errand.ts';
import { type Machine, perScene, recordsOf, type Scene } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { machinesIn } from '../machines/machines.ts';
import type { Place } from './form.ts';
import { chosenPlace, isSamePlace, placeOf } from './place.ts';

declare module '../core/view.ts' {
  interface View {
    recent: ReadonlyMap<Machine, readonly RecentRepository[]>;
  }
}

/** As many as there are digits to pick them with. */
export const OFFERED_PLACES = 9;

function recentOn(view: View, machine: Machine): readonly RecentRepository[] {
  return view.recent.get(machine) ?? [];
}

function withRecentOn(view: View, machine: Machine, all: readonly RecentRepository[]): Change {
  return { recent: new Map(view.recent).set(machine, all) };
}

/** An older supervisor keeps none, and what this dashboard has noted then stays. */
export function loadRecent(machine: Machine): Effect {
  return call(
    'repository/recent',
    {},
    {
      on: machine,
      done: ({ view }, all) => withRecentOn(view, machine, all),
      failed: ({ view }) => ({
        ...withRecentOn(view, machine, recentOn(view, machine)),
        notice: view.notice,
      }),
    },
  );
}

/** Ahead of the form, whose keys may come quicker than an answer. */
export function findRecent(scene: Scene): Errand | null {
  if (scene.purpose.type !== 'manage') return null;
  const machine = machinesIn(scene, 'connected').find((each) => !scene.view.recent.has(each));
  return machine === undefined ? null : soon(machine, loadRecent(machine));
}

/** Newest first. Sessions that were imported or run count too, and where the dashboard was opened is always there. */
export const offeredPlaces = perScene((scene): Place[] => {
  const noted = [...scene.view.recent].flatMap(([machine, all]) =>
    all.map(({ repo, at }) => ({ place: { machine, directory: repo }, at })),
  );
  const listed = recordsOf(scene).map(({ session }) => ({ place: placeOf(session), at: session.createdAt }));
  const here = { machine: null, directory: scene.cwd };
  const places: Place[] = [];
  for (const { place } of [...noted, ...listed].sort((a, b) => b.at - a.at)) {
    if (places.length < OFFERED_PLACES && !places.some((other) => isSamePlace(place, other)))
      places.push(place);
  }
  return places.some((place) => isSamePlace(place, here))
    ? places
    : [...places.slice(0, OFFERED_PLACES - 1), here];
});

/** Only the supervisor knows which repository a folder or a worktree belongs to. */
export function chosenRepository(scene: Scene): Place {
  const place = chosenPlace(scene);
  const { preview } = scene.view.form;
  if (!preview || !isSamePlace(place, preview) || typeof preview.answer === 'string') return place;
  return { ...place, directory: preview.answer.repo };
}

export function lastChoicesIn({ view }: Scene, { machine, directory }: Place): LastChoices | undefined {
  return recentOn(view, machine).find(({ repo }) => repo === directory)?.choices;
}

/** As the supervisor does, so that the next form need not wait for it. */
export function noteStart({ view, now }: Scene, { machine, directory }: Place, choices: LastChoices): Change {
  return withRecentOn(
    view,
    machine,
    withRecent(recentOn(view, machine), { repo: directory, at: now, choices }),
  );
}
