import { inside } from '../src/dashboard/core/layout.ts';
import { focusedPage } from '../src/dashboard/core/page.ts';
import { layoutOf } from '../src/dashboard/core/scene.ts';
import { marker } from '../src/dashboard/widgets/indent.ts';
import { theme } from '../src/dashboard/widgets/theme.ts';
import { cleanLine, revealLine } from '../src/terminal/clean.ts';
import { span } from '../src/terminal/styled.ts';
import { keepEnd, lineWidth } from '../src/terminal/wrap.ts';
import { Part, Rows, Rule } from './Rows.tsx';
import { steady } from './steady.ts';

/** Above the dock, so that the line being typed stays where it is. */
export const CompletionMenu = steady(['stream'], function CompletionMenu({ scene }) {
  const menu = focusedPage(scene).menu?.(scene, scene.view.focus);
  const rows = layoutOf(scene).menu;
  if (!menu || rows === 0) return null;
  const { entries, index } = menu;
  const { columns } = scene.size;
  const height = Math.max(1, rows - 1);
  const top = Math.max(0, index - height + 1);
  const shown = entries.slice(top, top + height);
  const labelWidth = (label: string) => lineWidth([span(revealLine(label))]);
  // The details stand in a column, which one long label does not push away.
  const column = Math.min(Math.floor(columns / 4), Math.max(...shown.map(({ label }) => labelWidth(label))));
  const lines = shown.map(({ label, detail = '' }, row) => {
    const isPicked = top + row === index;
    return [
      marker(isPicked),
      span(keepEnd(revealLine(label), inside(columns) - 2), isPicked ? theme.strong : undefined),
      span(' '.repeat(Math.max(0, column - labelWidth(label)))),
      span(`  ${cleanLine(detail.slice(0, 400))}`, theme.quiet),
    ];
  });
  const title = [span(`${menu.title} · ${index + 1} of ${entries.length}`, theme.quiet)];
  return (
    <Part width={columns} height={rows}>
      {rows > 1 && <Rule title={title} width={columns} />}
      <Rows lines={lines} width={columns} />
    </Part>
  );
});
