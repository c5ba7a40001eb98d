import { type Line, span } from '../../terminal/styled.ts';
import { fit, wrap } from '../../terminal/wrap.ts';
import { changed } from '../change.ts';
import { inside, layoutOf } from '../layout.ts';
import { machineHelp } from '../machine-lines.ts';
import { machinesIn } from '../machines.ts';
import { perScene, type Scene } from '../scene.ts';
import { theme } from '../theme.ts';
import { type Action, type ActionGroup, clamp, type Outcome, withFocus } from './action.ts';
import { allKeys } from './key-label.ts';
import { scopesOf } from './lookup.ts';
import { moves } from './motions.ts';

const COLUMN_WIDTH = 52;

export interface HelpPage {
  width: number;
  columns: Line[][];
  top: number;
  below: number;
}

/** The keys of the place that the person came from go first. Text runs down one column and on into the next. */
export const helpPage = perScene((scene): HelpPage => {
  const { focus } = scene.view;
  const { body } = layoutOf(scene);
  const count = Math.max(1, Math.floor(scene.size.columns / COLUMN_WIDTH));
  const width = Math.floor(scene.size.columns / count);
  const scopes = scopesOf(focus.type === 'help' ? changed(scene, { focus: focus.from }) : scene);
  const [place] = scopes;
  const isFirst = ({ scope }: ActionGroup) =>
    Number(scope !== 'list' && (scope === place || (scope === 'diff' && scopes.includes(scope))));
  const keys = scene.actions
    .filter(({ scope }) => scope !== 'help')
    .toSorted((a, b) => isFirst(b) - isFirst(a))
    .flatMap((group) => groupLines(group, inside(width)));
  const machines = machineHelp(scene, inside(width));
  const lines = machinesIn(scene, 'away').length > 0 ? [...machines, ...keys] : [...keys, ...machines];
  const most = Math.max(0, lines.length - body * count);
  const top = clamp(focus.type === 'help' ? focus.scroll : 0, 0, most);
  const columns = Array.from({ length: count }, (_, index) =>
    lines.slice(top + index * body, top + (index + 1) * body),
  );
  return { width, columns, top, below: most - top };
});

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

function scroll(scene: Scene, lines: number): Outcome {
  const { focus } = scene.view;
  const { top, below } = helpPage(scene);
  return focus.type === 'help' ? { focus: { ...focus, scroll: clamp(top + lines, 0, top + below) } } : {};
}

function pageLines(scene: Scene): number {
  return layoutOf(scene).body * helpPage(scene).columns.length;
}

export const HELP: Action[] = [
  {
    id: 'help.more',
    keys: ['space'],
    title: 'Read on',
    hint: (scene) => (helpPage(scene).below > 0 ? 'more' : null),
    run: (scene) => scroll(scene, pageLines(scene)),
  },
  ...moves('help', { unit: 'line', page: pageLines, move: scroll }),
  {
    id: 'help.close',
    keys: ['escape', '?', 'q'],
    title: 'Close',
    hint: 'close',
    run: withFocus('help', (_, { from }) => ({ focus: from })),
  },
];
