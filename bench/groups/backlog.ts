/** One task at a time out of a thousand, each of which is over after one short turn. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Group } from '../rig/figures.ts';
import { median } from '../rig/samples.ts';
import { meterCpu } from '../rig/usage.ts';

const WAITING = 1000;
const STARTS_A_RUN = 7;
/** Past the supervisor's first sweep, which comes a minute after its start. */
const QUIET_MS = 75_000;
const IDLE_MS_A_RUN = 60_000;

export const backlog: Group = async (stage, runs) => {
  const starts = runs * STARTS_A_RUN;
  const turns = [{ prompt: 'Get ready', plan: false }];
  const run = { agent: 'codex', cwd: stage.project, settings: {}, turns, grants: [] };
  const tasks = Array.from({ length: WAITING + starts + 1 }, (_, number) => ({
    id: `task-${number}`,
    after: [],
    run,
    land: 'none' as const,
  }));
  const began = performance.now();
  await stage.source.call('backlog/load', { backlog: { id: 'bench', parallel: 1 }, tasks });
  const loading = performance.now() - began;

  const sessions = () => stage.source.state.overview?.records.map(({ session }) => session) ?? [];
  await new Promise<void>((resolve) => stage.source.subscribe(() => sessions().length > starts && resolve()));
  await stage.source.call('grant/pause', { paused: true });
  const [ended] = await stage.source.call('backlog/wait', {});
  if (ended?.tasks.slice(0, starts).some(({ state }) => state !== 'done'))
    throw new Error('A task is not done.');
  const gaps = sessions()
    .slice(1, starts + 1)
    .map(({ createdAt }, index) => createdAt - (ended?.tasks[index]?.endedAt ?? 0));

  await sleep(QUIET_MS);
  const cpu = meterCpu(stage.supervisorPid);
  await sleep(runs * IDLE_MS_A_RUN);
  return [
    {
      name: 'With 1,000 tasks waiting, from a free place to the next session, ms',
      reeve: median(gaps),
      target: { atMost: 100 },
    },
    {
      name: "With 1,000 tasks waiting, the idle supervisor's CPU, % of a core",
      reeve: cpu(),
      target: { atMost: 0.2 },
    },
    { name: 'Loading them, ms', reeve: loading },
  ];
};
