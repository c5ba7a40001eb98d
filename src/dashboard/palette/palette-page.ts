/** What the palette offers for what is typed: commands, then sessions, then text from any transcript. */

import { hostOf } from '../../model/host.ts';
import { type Hit, searchTerms } from '../../model/search.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { textWidth } from '../../terminal/width.ts';
import { fit } from '../../terminal/wrap.ts';
import { type ActionGroup, type Handler, WATCHING, withFocus } from '../core/action.ts';
import { type Change, call, changed, type Effect } from '../core/change.ts';
import { after, SEARCH_MS, soon } from '../core/errand.ts';
import { mainKey } from '../core/key-label.ts';
import { inside } from '../core/layout.ts';
import { actionFor, applies } from '../core/lookup.ts';
import type { Body, Field, Page } from '../core/page.ts';
import { layoutOf, perScene, recordOf, recordsOf, type Scene } from '../core/scene.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { matches, select } from '../list/rows.ts';
import { isAnyConnected, isConnected } from '../machines/machines.ts';
import { toQuery } from '../pane/reading.ts';
import { goToHit } from '../pane/search-page.ts';
import { markMatches } from '../transcript/matches.ts';
import { promptRows } from '../widgets/editor-rows.ts';
import { indented } from '../widgets/form-rows.ts';
import { marker } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { findModels, type OpenTopic, type PaletteChoice, type Topic, topicChoices } from './topics.ts';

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

function openPalette(topic: OpenTopic | null = null): Change {
  return { focus: { type: 'palette', editor: createEditor(), index: 0, found: null, topic } };
}

/** Empty within a topic, where nothing is searched for. */
function paletteQuery({ view: { focus } }: Scene): string {
  return focus.type === 'palette' && !focus.topic ? toQuery(editorText(focus.editor)) : '';
}

function isSearchingAll(scene: Scene): boolean {
  const { focus } = scene.view;
  const query = paletteQuery(scene);
  return focus.type === 'palette' && query.length >= SHORTEST_SEARCH && focus.found?.query !== query;
}

function searchAll(query: string): Effect {
  const done = (scene: Scene, hits: Hit[]) => {
    const { focus } = scene.view;
    const isCurrent = focus.type === 'palette' && paletteQuery(scene) === query;
    return isCurrent ? { focus: { ...focus, found: { query, hits } } } : {};
  };
  return call('item/search', { query, limit: MOST_HITS }, { done, failed: (scene) => done(scene, []) });
}

/** At least one choice, or else the reason why there is none. */
const choicesOf = perScene((scene): PaletteChoice[] | string => {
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

function move(step: -1 | 1): Handler {
  return withFocus('palette', (scene, focus) => {
    const choices = choicesOf(scene);
    const count = typeof choices === 'string' ? 1 : choices.length;
    return { focus: { ...focus, index: (focus.index + step + count) % count } };
  });
}

const PALETTE: ActionGroup = {
  title: 'Palette',
  serves: WATCHING,
  actions: [
    {
      id: 'palette.run',
      keys: ['enter'],
      title: 'Run the command, or go there',
      hint: 'choose',
      run: withFocus('palette', (scene, { index }) => {
        const choices = choicesOf(scene);
        const outcome =
          typeof choices === 'string' ? choices : (choices[index]?.outcome ?? 'Nothing matches.');
        return typeof outcome === 'string' ? outcome : { focus: PANE, ...outcome };
      }),
    },
    { id: 'palette.down', keys: ['down', 'tab', 'ctrl+n'], title: 'Next choice', hint: 'next', run: move(1) },
    { id: 'palette.up', keys: ['up', 'shift+tab', 'ctrl+p'], title: 'Previous choice', run: move(-1) },
    { id: 'palette.close', keys: ['escape'], title: 'Close', hint: 'close', run: () => ({ focus: PANE }) },
  ],
};

function paletteField(_: Scene, focus: FocusOn<'palette'>): Field {
  return { editor: focus.editor, set: (editor) => ({ focus: { ...focus, editor, index: 0 } }) };
}

function paletteBody(scene: Scene, focus: FocusOn<'palette'>): Body {
  const { topic, index } = focus;
  const { body } = layoutOf(scene);
  const name = recordOf(scene, topic?.session ?? scene.view.selected)?.session.name;
  const subject = span(`${topic?.title ?? 'Commands for'} `, theme.quiet);
  const title = name ? [subject, span(cleanLine(name), theme.strong)] : [];
  const note =
    scene.size.columns >= 80 && !topic ? [span('or a session, or text in any transcript', theme.quiet)] : [];
  const { lines, cursor } = promptRows(scene, paletteField(scene, focus), ':', 1);
  const head = [...lines, ...(body >= 4 ? [{ title, note }] : [])];
  const height = body - head.length;
  const top = Math.max(0, index - height + 1);
  return { lines: [...head, ...choiceLines(scene, index).slice(top, top + height)], cursor };
}

function choiceLines(scene: Scene, picked: number): Line[] {
  const choices = choicesOf(scene);
  const width = inside(scene.size.columns);
  if (typeof choices === 'string') return indented(span(choices, theme.quiet), Math.max(1, width - 2));
  const terms = searchTerms(paletteQuery(scene));
  const labelOf = ({ label }: PaletteChoice) => (width < 60 ? label.replace('Ctrl+', '^') : label);
  const widest = Math.max(...choices.map((choice) => textWidth(labelOf(choice))));
  const labelWidth = Math.min(widest, Math.floor(width / 3));
  return choices.map((choice, index) => [
    marker(index === picked),
    ...fit([span(labelOf(choice), choice.kind === 'command' ? theme.person : theme.quiet)], labelWidth),
    span(labelWidth > 0 ? '  ' : ''),
    ...describe(choice, index === picked, terms, width - labelWidth - 4),
  ]);
}

function describe(
  { kind, title, detail, outcome }: PaletteChoice,
  isPicked: boolean,
  terms: string[],
  width: number,
): Line {
  if (typeof outcome === 'string') return [span(`${title} · ${outcome}`, theme.quiet)];
  const style = isPicked ? theme.strong : undefined;
  if (kind !== 'hit') return [span(title, style), span(detail ? `  ${detail}` : '', theme.quiet)];
  // In a narrow window, the words before the match would push it out.
  const start = title.toLowerCase().indexOf(terms[0] ?? '');
  const excerpt = start > width / 2 ? `…${title.slice(start)}` : title;
  return markMatches([span(excerpt, style)], terms);
}

export const palettePage: Page<'palette'> = {
  keymaps: [{ groups: [PALETTE], takesText: true }],
  openers: [
    {
      id: 'palette.open',
      keys: [':'],
      title: 'Find a command, a session or any text',
      serves: WATCHING,
      hint: 'commands',
      run: () => openPalette(),
    },
  ],
  errands: {
    findModels(scene, { topic }) {
      if (topic?.needs !== 'models' || topic.agents.status !== 'unknown') return null;
      const session = recordOf(scene, topic.session)?.session;
      return session && isConnected(scene) ? soon(topic, findModels(topic, session)) : null;
    },
    searchAll(scene) {
      const query = paletteQuery(scene);
      return isSearchingAll(scene) && isAnyConnected(scene)
        ? after(SEARCH_MS, query, searchAll(query))
        : null;
    },
  },
  machine: ({ view }, { topic }) => hostOf(topic?.session ?? view.selected ?? ''),
  choosesAgent: ({ topic }) => topic?.needs === 'agents',
  body: paletteBody,
  field: paletteField,
  wheel: { moves: 'palette', byEntry: true },
};
