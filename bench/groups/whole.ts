/** All that ten sessions cost, with servers and agents: on Reeve's wall, and in ten of the vendor's own windows. */
import { setTimeout as sleep } from 'node:timers/promises';
import { stopSupervisor } from '../../src/supervisor/stop.ts';
import { havingVariables, listProcesses } from '../../src/system/process-table.ts';
import type { Figure, Group } from '../rig/figures.ts';
import { openClaude, openCodexWindow, startCodexServer } from '../rig/interfaces.ts';
import { interleave, median } from '../rig/samples.ts';
import { openStage, type Stage } from '../rig/stage.ts';
import { cpuMs, proportionalMegabytes } from '../rig/usage.ts';
import { openWall, type Place, streamInAll } from '../rig/wall.ts';

const SESSIONS = 10;
const STREAM_SECONDS = 8;
/** Long enough for the work at the end of a turn. */
const SETTLE_MS = 2000;

type Opener = (stage: Stage) => Promise<Place[]>;

const VENDORS = [
  { agent: 'codex', title: 'Codex', own: codexWindows, onWall: wallOf('codex') },
  { agent: 'claude', title: 'Claude Code', own: claudeWindows, onWall: wallOf('claude') },
] as const;
const COSTS = [
  { cost: 'seconds', words: 'CPU for an answer each, s' },
  { cost: 'megabytes', words: 'memory, MB' },
] as const;

export const whole: Group = async (_, runs) => {
  const runsOf = await interleave(
    runs,
    VENDORS.flatMap(({ onWall, own }) => [onWall, own]),
    measure,
  );
  return VENDORS.flatMap(({ agent, title, own, onWall }) =>
    COSTS.map(({ cost, words }): Figure => {
      const typical = (open: Opener) => median(runsOf(open).map((run) => run[cost]));
      return {
        name: `Ten ${title} sessions, all processes: ${words}`,
        reeve: typical(onWall),
        [agent]: typical(own),
      };
    }),
  );
};

/** On a stage of its own, whose home tells its processes from all others. */
async function measure(open: Opener) {
  const stage = await openStage();
  const total = (costOf: (pid: number) => number) =>
    havingVariables(listProcesses(), `HOME=${stage.env.HOME}`).reduce((sum, { pid }) => sum + costOf(pid), 0);
  async function answerInAll(places: Place[], turn: number, seconds: number): Promise<void> {
    for (const { untilShown } of await streamInAll(stage, places, turn, seconds)) await untilShown();
    await sleep(SETTLE_MS);
  }
  try {
    const places = await open(stage);
    await answerInAll(places, 0, 1);
    const before = total(cpuMs);
    await answerInAll(places, 1, STREAM_SECONDS);
    return { seconds: (total(cpuMs) - before) / 1000, megabytes: total(proportionalMegabytes) };
  } finally {
    await stage.close();
  }
}

function wallOf(agent: string): Opener {
  return async (stage) => (await openWall(stage, SESSIONS, agent)).places;
}

/** They share one server, as they do with Codex's background server. */
async function codexWindows(stage: Stage): Promise<Place[]> {
  const { address } = await startCodexServer(stage);
  return withoutReeve(stage, () => openCodexWindow(stage, address));
}

function claudeWindows(stage: Stage): Promise<Place[]> {
  return withoutReeve(stage, () => openClaude(stage));
}

async function withoutReeve(stage: Stage, open: () => Promise<Place>): Promise<Place[]> {
  stage.source.close();
  await stopSupervisor(stage.env);
  const places = [];
  while (places.length < SESSIONS) places.push(await open());
  return places;
}
