import { Box, Text, useIsScreenReaderEnabled } from 'ink';
import { memo, type ReactNode } from 'react';
import { theme } from '../src/dashboard/widgets/theme.ts';
import { type Line, span, toAnsi } from '../src/terminal/styled.ts';
import { lineWidth, truncate } from '../src/terminal/wrap.ts';

const styled = new WeakMap<Line, { width: number; text: string }>();

/** Cut to fit before Ink sees it: a row that wrapped would push the frame past the window. */
export function rowText(line: Line, width: number): string {
  const known = styled.get(line);
  if (known?.width === width) return known.text;
  const text = toAnsi(truncate(line, width));
  styled.set(line, { width, text });
  return text;
}

/** Any number of `rowText`s are one element, since Ink walks every element for every frame. */
export function Block({ rows }: { rows: readonly string[] }) {
  return rows.length > 0 && <Text>{rows.join('\n') || ' '}</Text>;
}

/** Rows with a margin of one cell, in a part that is `width` wide. */
export function Rows({ lines, width }: { lines: readonly Line[]; width: number }) {
  return <Block rows={lines.map((line) => ` ${rowText(line, width - 1)}`)} />;
}

/** Takes exactly its share of the window, whatever it holds. */
export function Part({ width, height, children }: { width: number; height: number; children: ReactNode }) {
  if (width < 1 || height < 1) return null;
  return (
    <Box flexDirection="column" flexShrink={0} width={width} height={height}>
      {children}
    </Box>
  );
}

/** A column of the window, between two parts. */
export const Divider = memo(function Divider({ height }: { height: number }) {
  return <Text dimColor>{Array(height).fill('│').join('\n')}</Text>;
});

/** A rule that carries a title and, if there is room, a note at its end. */
export function Rule({ title = [], note = [], width }: { title?: Line; note?: Line; width: number }) {
  const dash = useIsScreenReaderEnabled() ? ' ' : '─';
  const dashes = (count: number) => span(dash.repeat(Math.max(0, count)), theme.quiet);
  const end =
    note.length > 0 && lineWidth(note) + 14 <= width ? [span(' '), ...note, span(' '), dashes(1)] : [];
  const room = width - lineWidth(end);
  const start = title.length > 0 ? [dashes(1), span(' '), ...truncate(title, room - 3), span(' ')] : [];
  return <Block rows={[rowText([...start, dashes(room - lineWidth(start)), ...end], width)]} />;
}
