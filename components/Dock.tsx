import { keyOf } from '../src/dashboard/core/lookup.ts';
import { fieldOf, focusedPage, type Heading } from '../src/dashboard/core/page.ts';
import { layoutOf, type Scene } from '../src/dashboard/core/scene.ts';
import { promptRows } from '../src/dashboard/widgets/editor-rows.ts';
import { theme } from '../src/dashboard/widgets/theme.ts';
import { type Line, span } from '../src/terminal/styled.ts';
import { Part, Rows, Rule } from './Rows.tsx';
import { steady } from './steady.ts';

const ROOMY_COLUMNS = 70;
const WIDE_COLUMNS = 100;

/** Under the panes: where a text is typed, or a question is confirmed. */
export const Dock = steady(['stream'], function Dock({ scene }) {
  const { dock: height } = layoutOf(scene);
  const { columns } = scene.size;
  const content = height > 0 && contentIn(scene, height);
  if (!content) return null;
  return (
    <Part width={columns} height={height}>
      {content.lines.length < height && <Rule title={content.title} note={content.note} width={columns} />}
      <Rows lines={content.lines} width={columns} />
    </Part>
  );
});

/** In a single row, a question keeps its rule and a field its text. */
function contentIn(scene: Scene, height: number): (Heading & { lines: Line[] }) | undefined {
  const { focus } = scene.view;
  const { dock, fieldTitle } = focusedPage(scene);
  const asked = dock?.(scene, focus);
  const field = fieldOf(scene);
  if (!field || !fieldTitle) return asked && { ...asked, lines: asked.lines.slice(0, height - 1) };
  const { columns } = scene.size;
  const attach =
    field.takesImages && columns >= WIDE_COLUMNS ? ` · ${keyOf(scene, 'text.attach')} image` : '';
  const keys = `${keyOf(scene, 'text.new-line')} new line · ${keyOf(scene, 'text.edit-outside')} editor${attach}`;
  return {
    title: fieldTitle(scene, focus),
    note: field.multiline && columns >= ROOMY_COLUMNS ? [span(keys, theme.quiet)] : [],
    lines: promptRows(scene, field, '›', Math.max(1, height - 1)).lines,
  };
}
