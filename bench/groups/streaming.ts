/** Each interface shows the same stream, twice: once left alone, and once under a person's typing. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure, Group } from '../rig/figures.ts';
import { type Interface, type Opener, openClaude, openCodex, openReeve } from '../rig/interfaces.ts';
import { scriptStream } from '../rig/prose.ts';
import { interleave, median, percentile } from '../rig/samples.ts';
import { meterBytes, meterStreams, timeTyping } from '../rig/screen.ts';
import type { Stage } from '../rig/stage.ts';
import { residentMegabytes } from '../rig/usage.ts';
import { measureWall } from '../rig/wall.ts';

const STREAM_SECONDS = 8;
const STREAM_KEYS = 100;
const IDLE_KEYS = 30;
const IDLE_MS = 3000;
/** Long enough for the end of a turn to be drawn. */
const QUIET_MS = 1000;
/** The dashboard announces a finished turn once the session has rested. */
const ANNOUNCED_MS = 3000;

type Measurement = Awaited<ReturnType<typeof measure>>;

export const streaming: Group = async (stage, runs) => {
  await stage.fillList(1);
  const walls: Awaited<ReturnType<typeof measureWall>>[] = [];
  const runsOf = await interleave(runs, [openReeve, openCodex, openClaude], async (open) => {
    if (open === openCodex) walls.push(await measureWall(stage, STREAM_SECONDS));
    return measure(stage, open);
  });

  function compared(name: string, summarize: (runs: Measurement[]) => number, times?: number): Figure {
    const codex = summarize(runsOf(openCodex));
    const figure = {
      name,
      reeve: summarize(runsOf(openReeve)),
      codex,
      claude: summarize(runsOf(openClaude)),
    };
    return times ? { ...figure, target: { times, of: 'Codex', base: codex } } : figure;
  }
  const typical = (field: Exclude<keyof Measurement, 'echoes'>) => (all: Measurement[]) =>
    median(all.map((run) => run[field]));
  const echo = (percent: number) => (all: Measurement[]) =>
    percentile(
      all.flatMap(({ echoes }) => echoes),
      percent,
    );
  const onWall = (field: keyof (typeof walls)[number]) => median(walls.map((run) => run[field]));
  function againstOneCodex(name: string, field: 'cpu' | 'kilobytes'): Figure {
    const codex = typical(field)(runsOf(openCodex));
    return { name, reeve: onWall(field), codex, target: { times: 1, of: 'Codex with one', base: codex } };
  }

  return [
    compared('CPU while streaming, % of a core', typical('cpu'), 0.4),
    { ...compared('Visible updates a second', typical('updates')), target: { atLeast: 25 } },
    compared('Output while streaming, KB/s', typical('kilobytes'), 0.3),
    compared('Key to echo while streaming, p50, ms', echo(50), 0.4),
    compared('Key to echo while streaming, p99, ms', echo(99), 0.6),
    compared('Output for each key, bytes', typical('keyBytes'), 0.15),
    compared('Resident memory, MB', typical('megabytes'), 0.9),
    {
      ...compared(`Output in ${IDLE_MS / 1000} idle seconds, bytes`, typical('idleBytes')),
      target: { atMost: 0 },
    },
    againstOneCodex('A wall of six streams: CPU, % of a core', 'cpu'),
    againstOneCodex('A wall of six streams: output, KB/s', 'kilobytes'),
    {
      name: 'A wall of six streams: updates a second, of the slowest',
      reeve: onWall('updates'),
      target: { atLeast: 25 },
    },
    { name: 'Supervisor: CPU while streaming, %', reeve: typical('supervisorCpu')(runsOf(openReeve)) },
    { name: 'Supervisor: resident memory, MB', reeve: typical('supervisorMegabytes')(runsOf(openReeve)) },
  ];
};

async function measure(stage: Stage, open: Opener) {
  const subject = await open(stage);
  const { pty } = subject;
  await timeStream(stage, subject, 'A', 1);
  const timed = await timeStream(stage, subject, 'B', STREAM_SECONDS);

  await sleep(ANNOUNCED_MS);
  const idleBytes = meterBytes(pty);
  await sleep(IDLE_MS);
  const idle = { idleBytes: idleBytes(), keyBytes: await bytesForEachKey(subject) };

  const stream = scriptStream('C', STREAM_SECONDS);
  await subject.send(stage.cue(stream.scene));
  await stream.begun;
  const echoes = await timeTyping(pty, (keys) => keys < STREAM_KEYS);
  await pty.waitFor(stream.lastWord);

  const megabytes = residentMegabytes(pty.pid);
  const supervisorMegabytes = residentMegabytes(stage.supervisorPid);
  await subject.close();
  return { ...timed, ...idle, echoes, megabytes, supervisorMegabytes };
}

async function timeStream(stage: Stage, { pty, send }: Interface, mark: string, seconds: number) {
  const stream = scriptStream(mark, seconds);
  await send(stage.cue(stream.scene));
  await stream.begun;
  const measured = await meterStreams(stage, pty, [stream]);
  await sleep(QUIET_MS);
  return measured;
}

/** The mean, with whatever else typing changes on the screen. */
async function bytesForEachKey({ pty }: Interface): Promise<number> {
  const bytes = meterBytes(pty);
  await timeTyping(pty, (keys) => keys < IDLE_KEYS);
  const each = bytes() / IDLE_KEYS;
  pty.write('\x15');
  await sleep(QUIET_MS / 4);
  return each;
}
