import { layoutOf } from '../src/dashboard/core/scene.ts';
import { slimBarOf } from '../src/dashboard/next/slim-bar.ts';
import { Part, Rows, Rule } from './Rows.tsx';
import { steady } from './steady.ts';

/** In the place of the approval bar, while that shows no request. */
export const SlimBar = steady(['stream'], function SlimBar({ scene }) {
  const bar = slimBarOf(scene);
  if (!bar) return null;
  const { columns } = scene.size;
  return (
    <Part width={columns} height={layoutOf(scene).bar}>
      <Rule title={bar.title} note={bar.note} width={columns} />
      <Rows lines={bar.lines} width={columns} />
    </Part>
  );
});
