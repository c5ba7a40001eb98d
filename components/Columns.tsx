import { Box } from 'ink';
import type { Line } from '../src/terminal/styled.ts';
import { Part, Rows } from './Rows.tsx';

/** A page of text side by side: the help, or the usage. */
export function Columns({ page, height }: { page: { columns: Line[][]; width: number }; height: number }) {
  const { columns, width } = page;
  return (
    <Box>
      {columns.map((lines, index) => (
        <Part key={index} width={width} height={height}>
          <Rows lines={lines} width={width} />
        </Part>
      ))}
    </Box>
  );
}
