/** Twenty sessions stream turn after turn, one of them on screen, while the memory of both processes is read. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure, Group } from '../rig/figures.ts';
import { startFlow, useFirehose } from '../rig/firehose.ts';
import { openDashboard } from '../rig/interfaces.ts';
import { median } from '../rig/samples.ts';
import { residentMegabytes } from '../rig/usage.ts';

const SESSIONS = 20;
const TURN = { words: 1000, wordsPerSecond: 100, wordsPerItem: 25 };
const SAMPLE_MS = 1000;
const FLAT = 1.05;

export const endurance: Group = async (stage, _runs, minutes) => {
  useFirehose(stage);
  const sessions = await stage.addSessions(SESSIONS);
  const pty = await openDashboard(stage, 'task-20');
  const samples: { supervisor: number; dashboard: number }[] = [];
  const end = performance.now() + minutes * 60_000;

  async function stream(): Promise<void> {
    while (performance.now() < end) {
      await startFlow(stage, sessions, TURN);
      await pty.waitFor(`${SESSIONS} working`);
      for (const session of sessions) await stage.untilDone(session);
    }
  }
  async function sample(): Promise<void> {
    while (performance.now() < end) {
      const [supervisor, dashboard] = [residentMegabytes(stage.supervisorPid), residentMegabytes(pty.pid)];
      samples.push({ supervisor, dashboard });
      if (samples.length % 60 === 0)
        console.error(`Supervisor ${supervisor.toFixed(1)} MB, dashboard ${dashboard.toFixed(1)} MB`);
      await sleep(SAMPLE_MS);
    }
  }
  await Promise.all([stream(), sample()]);

  return (['supervisor', 'dashboard'] as const).flatMap((subject): Figure[] => {
    const inQuarter = (number: number) =>
      median(
        samples
          .slice((samples.length * (number - 1)) / 4, (samples.length * number) / 4)
          .map((taken) => taken[subject]),
      );
    const name = `${minutes} minutes of streaming: ${subject}'s memory in the`;
    return [
      { name: `${name} second quarter, MB`, reeve: inQuarter(2) },
      {
        name: `${name} last quarter, MB`,
        reeve: inQuarter(4),
        target: { times: FLAT, of: 'the second', base: inQuarter(2) },
      },
    ];
  });
};
