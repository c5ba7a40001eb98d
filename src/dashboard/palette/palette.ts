/** What the palette offers for what is typed: commands, then sessions, then text from any transcript. */

import type { Hit } from '../../model/search.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Change, call, changed, type Effect } from '../core/change.ts';
import { mainKey } from '../core/key-label.ts';
import { actionFor, applies } from '../core/lookup.ts';
import { perScene, recordOf, recordsOf, type Scene } from '../core/scene.ts';
import { PANE } from '../core/view.ts';
import { matches, select } from '../list/rows.ts';
import { isAnyConnected } from '../machines/machines.ts';
import { toQuery } from '../pane/reading.ts';
import { goToHit } from '../pane/search.ts';
import { type OpenTopic, type PaletteChoice, type Topic, topicChoices } from './topics.ts';

declare module '../core/view.ts' {
  interface PageStates {
    palette: {
      editor: Editor;
      index: number;
      found: { query: string; hits: Hit[] } | null;
      /** Null while it offers commands, sessions and text. */
      topic: OpenTopic | null;
    };
  }
  interface ActionIds {
    palette: 'open' | 'run' | 'down' | 'up' | 'close';
  }
}

/** A shorter query matches nearly everything. */
const SHORTEST_SEARCH = 2;
const MOST_HITS = 50;

export function openTopic(topic: Topic, session: string): Change {
  return openPalette({ ...topic, session, agents: { status: 'unknown' } });
}

export function openPalette(topic: OpenTopic | null = null): Change {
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
export const choicesOf = perScene((scene): PaletteChoice[] | string => {
  const { focus } = scene.view;
  const choices =
    focus.type === 'palette' && focus.topic
      ? topicChoices(scene, focus.topic, editorText(focus.editor).trim())
      : anything(scene);
  if (choices.length > 0) return choices;
  return isSearchingAll(scene) && isAnyConnected(scene) ? 'Searching…' : 'Nothing matches.';
});

/** Hits come late, and go last, so that nothing moves under the cursor. */
function anything(scene: Scene): PaletteChoice[] {
  const { focus } = scene.view;
  const query = paletteQuery(scene);
  const closed = changed(scene, { focus: PANE });
  const rank = ({ title, outcome }: PaletteChoice) =>
    (query !== '' && title.toLowerCase().startsWith(query) ? 0 : 2) + (typeof outcome === 'string' ? 1 : 0);
  const named = [...commands(closed, query), ...sessions(closed, query)].sort((a, b) => rank(a) - rank(b));
  const found = focus.type === 'palette' && focus.found?.query === query ? focus.found.hits : [];
  return [...named, ...hits(closed, query, found)];
}

function commands(scene: Scene, query: string): PaletteChoice[] {
  return scene.actions
    .flatMap(({ actions }) => actions)
    .flatMap((action): PaletteChoice[] => {
      const { palette, title, run, keys } = action;
      if (!palette || !matches(query, title) || !applies(action, scene)) return [];
      const label = actionFor(scene, keys[0] ?? '') === action ? mainKey(action) : '';
      return [{ kind: 'command', title, label, outcome: (palette === true ? run : palette)(scene, '') }];
    });
}

function sessions(scene: Scene, query: string): PaletteChoice[] {
  return recordsOf(scene)
    .filter(({ session }) => query !== '' && matches(query, session.name))
    .map(({ session }) => ({
      kind: 'session',
      title: cleanLine(session.name),
      label: 'session',
      outcome: { ...select(scene, session.id), pane: 'transcript' },
    }));
}

function hits(scene: Scene, query: string, found: Hit[]): PaletteChoice[] {
  return found.flatMap((hit): PaletteChoice[] => {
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
