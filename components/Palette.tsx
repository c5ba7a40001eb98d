import { type Command, commandsOf } from '../src/dashboard/actions/palette.ts';
import { fieldOf } from '../src/dashboard/field.ts';
import { inside, layoutOf } from '../src/dashboard/layout.ts';
import { type Scene, selectedRecord } from '../src/dashboard/scene.ts';
import { theme } from '../src/dashboard/theme.ts';
import { cleanLine } from '../src/terminal/clean.ts';
import { type Line, span } from '../src/terminal/styled.ts';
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
  const keysWidth = inside(columns) >= 60 ? 8 : 4;
  const lines = commandsOf(scene).map((command, index) =>
    commandLine(command, index === focus.index, keysWidth),
  );
  if (lines.length === 0) lines.push([span('  No command matches.', theme.quiet)]);
  const top = Math.max(0, focus.index - height + 1);
  const name = selectedRecord(scene)?.session.name;
  const title = name ? [span('Commands for ', theme.quiet), span(cleanLine(name), theme.strong)] : [];
  return (
    <>
      <FieldRows field={field} prompt=":" width={columns} height={1} />
      {hasRule && <Rule title={title} width={columns} />}
      <Rows lines={lines.slice(top, top + height)} width={columns} />
    </>
  );
}

function commandLine({ title, key, outcome }: Command, isPicked: boolean, keysWidth: number): Line {
  const lead = [
    span(isPicked ? '▸ ' : '  ', theme.person),
    ...fit([span(key.replace('Ctrl+', keysWidth < 8 ? '^' : 'Ctrl+'), theme.person)], keysWidth),
  ];
  if (typeof outcome === 'string') return [...lead, span(`${title} · ${outcome}`, theme.quiet)];
  return [...lead, span(title, isPicked ? theme.strong : undefined)];
}
