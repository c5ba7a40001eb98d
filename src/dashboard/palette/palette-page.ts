import { hostOf } from '../../model/host.ts';
import { searchTerms } from '../../model/search.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { textWidth } from '../../terminal/width.ts';
import { fit } from '../../terminal/wrap.ts';
import { type ActionGroup, type Handler, WATCHING, withFocus } from '../core/action.ts';
import { after, SEARCH_MS, soon } from '../core/errand.ts';
import { inside } from '../core/layout.ts';
import type { Body, Field, Page } from '../core/page.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { isAnyConnected, isConnected } from '../machines/machines.ts';
import { markMatches } from '../transcript/matches.ts';
import { promptRows } from '../widgets/editor-rows.ts';
import { indented } from '../widgets/form-rows.ts';
import { marker } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { choicesOf, isSearchingAll, openPalette, paletteQuery, searchAll } from './palette.ts';
import { findModels, type PaletteChoice } from './topics.ts';

function move(step: -1 | 1): Handler {
  return withFocus('palette', (scene, focus) => {
    const choices = choicesOf(scene);
    const count = typeof choices === 'string' ? 1 : choices.length;
    return { focus: { ...focus, index: (focus.index + step + count) % count } };
  });
}

export const PALETTE: ActionGroup = {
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
