import { REEVE } from '../../test/rig/places.ts';
import type { Group } from '../rig/figures.ts';
import { interleave, median } from '../rig/samples.ts';
import { whenShown } from '../rig/screen.ts';

const STARTS_PER_RUN = 7;

export const startup: Group = async (stage, runs) => {
  await stage.fillList(0);

  async function timeCommand(...args: string[]): Promise<number> {
    const start = performance.now();
    await stage.run(...args);
    return performance.now() - start;
  }
  const bareNode = () => timeCommand('-e', '0');
  const status = () => timeCommand(REEVE, 'status');
  async function firstFrame(): Promise<number> {
    const start = performance.now();
    const pty = stage.openTerminal(process.execPath, [REEVE]);
    const shownAt = await whenShown(pty, (screen) => /▸. task-\d+/.test(screen));
    await pty.close();
    return shownAt - start;
  }

  const timesOf = await interleave(runs * STARTS_PER_RUN, [bareNode, status, firstFrame], (time) => time());
  const node = { of: '`node -e 0`', base: median(timesOf(bareNode)) };
  return [
    { name: '`node -e 0`, ms', reeve: node.base },
    {
      name: 'First frame with the list, ms',
      reeve: median(timesOf(firstFrame)),
      target: { times: 6, ...node },
    },
    { name: '`reeve status`, ms', reeve: median(timesOf(status)), target: { times: 2, ...node } },
  ];
};
