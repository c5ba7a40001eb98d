/** A full list of sessions whose agents are open and at rest, with the dashboard showing one. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Group } from '../rig/figures.ts';
import { openDashboard } from '../rig/interfaces.ts';
import { meterCpu } from '../rig/usage.ts';

/** V8 tidies its heap once after the last work, for up to 0.1 s. That may come late, and is then counted. */
const QUIET_MS = 30_000;
const IDLE_MS_A_RUN = 60_000;

export const idle: Group = async (stage, runs) => {
  await stage.fillList(0);
  const pty = await openDashboard(stage, 'task-30');
  await sleep(QUIET_MS);
  const [supervisor, dashboard] = [meterCpu(stage.supervisorPid), meterCpu(pty.pid)];
  await sleep(runs * IDLE_MS_A_RUN);
  return [
    { name: "Idle: supervisor's CPU, % of a core", reeve: supervisor(), target: { atMost: 0.2 } },
    { name: "Idle: dashboard's CPU, % of a core", reeve: dashboard(), target: { atMost: 0.2 } },
  ];
};
