import { type Line, span } from '../../terminal/styled.ts';
import { fit, wrap } from '../../terminal/wrap.ts';
import type { ActionGroup } from '../actions/action.ts';
import { allKeys } from '../actions/key-label.ts';
import { scopesOf } from '../actions/lookup.ts';
import { changed } from '../change.ts';
import { inside, layoutOf } from '../layout.ts';
import { machineHelp } from '../machines/machine-lines.ts';
import { machinesIn } from '../machines/machines.ts';
import { perScene } from '../scene.ts';
import { clamp } from '../steps.ts';
import { theme } from '../theme.ts';
import type { ColumnsPage } from './page.ts';

const COLUMN_WIDTH = 52;

/** The keys of the place that the person came from go first. Text runs down one column and on into the next. */
export const helpPage = perScene((scene): ColumnsPage => {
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
  return { width, columns, top, below: most - top, height: body * count };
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
