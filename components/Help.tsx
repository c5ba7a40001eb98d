import { Box } from 'ink';
import { helpPage } from '../src/dashboard/actions/help.ts';
import { layoutOf } from '../src/dashboard/layout.ts';
import type { Scene } from '../src/dashboard/scene.ts';
import { Part, Rows } from './Rows.tsx';

export function Help({ scene }: { scene: Scene }) {
  const { columns, width } = helpPage(scene);
  return (
    <Box>
      {columns.map((lines, index) => (
        <Part key={index} width={width} height={layoutOf(scene).body}>
          <Rows lines={lines} width={width} />
        </Part>
      ))}
    </Box>
  );
}
