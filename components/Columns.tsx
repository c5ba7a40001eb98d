import { Box } from 'ink';
import type { ColumnsPage } from '../src/dashboard/pages/page.ts';
import { Part, Rows } from './Rows.tsx';

export function Columns({ page, height }: { page: ColumnsPage; height: number }) {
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
