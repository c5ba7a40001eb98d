import { Box } from 'ink';
import { bodyOf } from '../src/dashboard/core/page.ts';
import { layoutOf } from '../src/dashboard/core/scene.ts';
import { Part, Rows, Rule } from './Rows.tsx';
import { steady } from './steady.ts';

/** What a page shows in place of the panes. */
export const PageBody = steady(['stream'], function PageBody({ scene }) {
  const body = bodyOf(scene);
  const { columns } = scene.size;
  if (!body) return null;
  if ('lines' in body)
    return body.lines.map((line, index) =>
      'title' in line ? (
        <Rule key={index} {...line} width={columns} />
      ) : (
        <Rows key={index} lines={[line]} width={columns} />
      ),
    );
  return (
    <Box>
      {body.columns.map((lines, index) => (
        <Part key={index} width={body.width} height={layoutOf(scene).body}>
          <Rows lines={lines} width={body.width} />
        </Part>
      ))}
    </Box>
  );
});
