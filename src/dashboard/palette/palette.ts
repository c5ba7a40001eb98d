/** What the palette offers for what is typed: commands, then sessions, then text from any transcript. */

import type { Hit } from '../../model/search.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import type { Outcome } from '../actions/action.ts';
import { mainKey } from '../actions/key-label.ts';
import { actionFor, applies } from '../actions/lookup.ts';
import { type Change, call, changed, type Effect } from '../change.ts';
import { matches, select } from '../list/rows.ts';
import { isAnyConnected } from '../machines/machines.ts';
import { toQuery } from '../pane/reading.ts';
import { goToHit } from '../pane/search.ts';
import { perScene, recordOf, recordsOf, type Scene } from '../scene.ts';
import { PANE } from '../view.ts';
import { type Topic, topicChoices } from './topics.ts';

export interface Choice {
  kind: 'command' | 'session' | 'hit' | 'value';
  title: string;
  detail?: string | undefined;
  /** A command's key, if that leads to it from where the palette was opened, or else what or where it is. */
  label: string;
  outcome: Outcome;
}

/** A shorter query matches nearly everything. */
const SHORTEST_SEARCH = 2;
const MOST_HITS = 50;

export function openPalette(topic: Topic | null = null): Change {
  return { focus: { type: 'palette', editor: createEditor(), index: 0, found: null, topic } };
}

/** Empty within a topic, where nothing is searched for. */
export function paletteQuery({ view: { focus } }: Scene): string {
  return focus.type === 'palette' && !focus.topic ? toQuery(editorText(focus.editor)) : '';
}

export function isSearchingAll(scene: Scene): boolean {
  const { focus } = scene.view;
  const query = paletteQuery(scene);
  return focus.type === 'palette' && query.length >= SHORTEST_SEARCH && focus.found?.query !== query;
}

export function searchAll(query: string): Effect {
  const done = (scene: Scene, hits: Hit[]) => {
    const { focus } = scene.view;
    const isCurrent = focus.type === 'palette' && paletteQuery(scene) === query;
    return isCurrent ? { focus: { ...focus, found: { query, hits } } } : {};
  };
  return call('item/search', { query, limit: MOST_HITS }, { done, failed: (scene) => done(scene, []) });
}

/** At least one choice, or else the reason why there is none. */
export const choicesOf = perScene((scene): Choice[] | string => {
  const { focus } = scene.view;
  const choices =
    focus.type === 'palette' && focus.topic
      ? topicChoices(scene, focus.topic, editorText(focus.editor).trim())
      : anything(scene);
  if (choices.length > 0) return choices;
  return isSearchingAll(scene) && isAnyConnected(scene) ? 'Searching…' : 'Nothing matches.';
});

/** Hits come late, and go last, so that nothing moves under the cursor. */
function anything(scene: Scene): Choice[] {
  const { focus } = scene.view;
  const query = paletteQuery(scene);
  const closed = changed(scene, { focus: PANE });
  const rank = ({ title, outcome }: Choice) =>
    (query !== '' && title.toLowerCase().startsWith(query) ? 0 : 2) + (typeof outcome === 'string' ? 1 : 0);
  const named = [...commands(closed, query), ...sessions(closed, query)].sort((a, b) => rank(a) - rank(b));
  const found = focus.type === 'palette' && focus.found?.query === query ? focus.found.hits : [];
  return [...named, ...hits(closed, query, found)];
}

function commands(scene: Scene, query: string): Choice[] {
  return scene.actions
    .flatMap(({ actions }) => actions)
    .flatMap((action): Choice[] => {
      const { palette, title, run, keys } = action;
      if (!palette || !matches(query, title) || !applies(action, scene)) return [];
      const label = actionFor(scene, keys[0] ?? '') === action ? mainKey(action) : '';
      return [{ kind: 'command', title, label, outcome: (palette === true ? run : palette)(scene, '') }];
    });
}

function sessions(scene: Scene, query: string): Choice[] {
  return recordsOf(scene)
    .filter(({ session }) => query !== '' && matches(query, session.name))
    .map(({ session }) => ({
      kind: 'session',
      title: cleanLine(session.name),
      label: 'session',
      outcome: { ...select(scene, session.id), pane: 'transcript' },
    }));
}

function hits(scene: Scene, query: string, found: Hit[]): Choice[] {
  return found.flatMap((hit): Choice[] => {
    const name = recordOf(scene, hit.session)?.session.name;
    if (name === undefined) return [];
    return [
      {
        kind: 'hit',
        title: cleanLine(hit.excerpt),
        label: cleanLine(name),
        outcome: goToHit(scene, hit, query),
      },
    ];
  });
}
