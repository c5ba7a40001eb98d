import { type Line, span } from '../../terminal/styled.ts';
import { fit, wrap } from '../../terminal/wrap.ts';
import { type ActionGroup, EVERYONE, type Handler, WATCHING, withFocus } from '../core/action.ts';
import { changed } from '../core/change.ts';
import { allKeys } from '../core/key-label.ts';
import { inside } from '../core/layout.ts';
import { actionNamed, keymapOf, keyOf } from '../core/lookup.ts';
import type { Body, Essentials, Page } from '../core/page.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import type { Focus, FocusOn } from '../core/view.ts';
import { machineHelp } from '../machines/machine-lines.ts';
import { machinesIn } from '../machines/machines.ts';
import { type PagingVerb, paging } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';
import { legendLines } from './first-screen.ts';

declare module '../core/view.ts' {
  interface PageStates {
    help: { scroll: number; from: Focus };
  }
  interface ActionIds {
    help: PagingVerb | 'open' | 'close';
  }
}

const COLUMN_WIDTH = 52;

/** The keys of the place that the person came from go first. Text runs down one column and on into the next. */
function helpBody(scene: Scene, { from, scroll }: FocusOn<'help'>): Body {
  const { body } = layoutOf(scene);
  const count = Math.max(1, Math.floor(scene.size.columns / COLUMN_WIDTH));
  const width = Math.floor(scene.size.columns / count);
  const keymap = keymapOf(changed(scene, { focus: from }));
  const first = keymap?.helpFirst ?? keymap?.groups.slice(0, 1) ?? [];
  const isFirst = (group: ActionGroup) => Number(first.some((own) => isSameGroup(group, own)));
  const keys = scene.actions
    .filter((group) => !isSameGroup(group, HELP))
    .toSorted((a, b) => isFirst(b) - isFirst(a))
    .flatMap((group) => groupLines(group, inside(width)));
  const machines = machineHelp(scene, inside(width));
  const [before, after] = machinesIn(scene, 'away').length > 0 ? [machines, []] : [[], machines];
  const essentials = scene.purpose.type === 'manage' ? keymap?.essentials : undefined;
  const opening = essentials
    ? filled([...before, ...firstScreen(scene, essentials, inside(width))], body * count)
    : before;
  const lines = [...opening, ...keys, ...after];
  const most = Math.max(0, lines.length - body * count);
  const top = clamp(scroll, 0, most);
  const columns = Array.from({ length: count }, (_, index) =>
    lines.slice(top + index * body, top + (index + 1) * body),
  );
  return { width, columns, top, below: most - top, height: body * count };
}

function firstScreen(scene: Scene, essentials: Essentials, width: number): Line[] {
  const actions = essentials.flatMap(([id, title]) => {
    const action = actionNamed(scene, id);
    return action ? { ...action, title } : [];
  });
  return [
    ...groupLines({ title: 'The keys that matter', actions }, width),
    ...legendLines(width),
    [],
    [span(keyOf(scene, 'help.read-on'), theme.person), span(' shows all the other keys.')],
  ];
}

/** What follows begins on the next screen. Lines that need more than one screen are left as they are. */
function filled(lines: Line[], screenful: number): Line[] {
  return Array.from({ length: Math.max(screenful, lines.length + 1) }, (_, index) => lines[index] ?? []);
}

function groupLines({ title, actions }: ActionGroup, width: number): Line[] {
  const keysWidth = Math.min(13, Math.floor(width / 3));
  const bound = actions.filter(({ keys }) => keys.length > 0);
  const rows = bound.flatMap((action) => {
    const keys = wrap([span(allKeys(action).join(' '), theme.person)], keysWidth - 1);
    const text = wrap([span(action.title)], width - keysWidth);
    const height = Math.max(keys.length, text.length);
    return Array.from({ length: height }, (_, row) => [
      ...fit(keys[row] ?? [], keysWidth),
      ...(text[row] ?? []),
    ]);
  });
  return [[span(title, theme.strong)], ...rows, []];
}

/** The table holds a copy of each group, rebound and perhaps without some of its actions. */
function isSameGroup({ actions: [first] }: ActionGroup, { actions }: ActionGroup): boolean {
  return actions.some(({ id }) => id === first?.id);
}

export const openHelp: Handler = ({ view }) => ({ focus: { type: 'help', scroll: 0, from: view.focus } });

const HELP: ActionGroup = {
  title: 'Help',
  serves: EVERYONE,
  actions: [
    ...paging('help', 'more'),
    {
      id: 'help.close',
      keys: ['escape', '?', 'q'],
      title: 'Close',
      hint: 'close',
      run: withFocus('help', (_, { from }) => ({ focus: from })),
    },
  ],
};

export const helpPage: Page<'help'> = {
  keymaps: [{ groups: [HELP] }],
  openers: [
    {
      id: 'help.open',
      keys: ['?'],
      title: 'Show the keys',
      serves: WATCHING,
      hint: 'help',
      palette: true,
      run: openHelp,
    },
  ],
  body: helpBody,
  wheel: { moves: 'help' },
};
