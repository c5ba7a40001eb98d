import { marker } from '../src/dashboard/indent.ts';
import { inside, layoutOf } from '../src/dashboard/layout.ts';
import { indented } from '../src/dashboard/pages/form-rows.ts';
import { type Choice, choicesOf, paletteQuery } from '../src/dashboard/palette/palette.ts';
import { TOPICS } from '../src/dashboard/palette/topics.ts';
import { recordOf, type Scene } from '../src/dashboard/scene.ts';
import { theme } from '../src/dashboard/theme.ts';
import { markMatches } from '../src/dashboard/transcript/matches.ts';
import { fieldOf } from '../src/dashboard/writing/field.ts';
import { searchTerms } from '../src/model/search.ts';
import { cleanLine } from '../src/terminal/clean.ts';
import { type Line, span } from '../src/terminal/styled.ts';
import { textWidth } from '../src/terminal/width.ts';
import { fit } from '../src/terminal/wrap.ts';
import { FieldRows } from './Composer.tsx';
import { Rows, Rule } from './Rows.tsx';

export function Palette({ scene }: { scene: Scene }) {
  const { focus } = scene.view;
  const field = fieldOf(scene);
  if (focus.type !== 'palette' || !field) return null;
  const { columns } = scene.size;
  const { body } = layoutOf(scene);
  const hasRule = body >= 4;
  const height = body - (hasRule ? 2 : 1);
  const lines = choiceLines(scene, focus.index);
  const top = Math.max(0, focus.index - height + 1);
  const { topic } = focus;
  const name = recordOf(scene, topic?.session ?? scene.view.selected)?.session.name;
  const subject = topic ? TOPICS[topic.name].title : 'Commands for';
  const title = name ? [span(`${subject} `, theme.quiet), span(cleanLine(name), theme.strong)] : [];
  const note = columns >= 80 && !topic ? [span('or a session, or text in any transcript', theme.quiet)] : [];
  return (
    <>
      <FieldRows field={field} prompt=":" width={columns} height={1} />
      {hasRule && <Rule title={title} note={note} width={columns} />}
      <Rows lines={lines.slice(top, top + height)} width={columns} />
    </>
  );
}

function choiceLines(scene: Scene, picked: number): Line[] {
  const choices = choicesOf(scene);
  const width = inside(scene.size.columns);
  if (typeof choices === 'string') return indented(span(choices, theme.quiet), Math.max(1, width - 2));
  const terms = searchTerms(paletteQuery(scene));
  const labelOf = ({ label }: Choice) => (width < 60 ? label.replace('Ctrl+', '^') : label);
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
  { kind, title, detail, outcome }: Choice,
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
