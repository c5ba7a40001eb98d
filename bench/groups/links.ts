/** The stream over a slow link and a stalled one, which both queue all that they are given, as sshd does. */
import { setTimeout as sleep } from 'node:timers/promises';
import { TIMING } from '../../src/dashboard/core/guard.ts';
import type { Pty } from '../../test/rig/pty.ts';
import type { Group } from '../rig/figures.ts';
import { type Opener, openCodex, openDashboard, openReeve } from '../rig/interfaces.ts';
import { scriptStream } from '../rig/prose.ts';
import { interleave, median } from '../rig/samples.ts';
import { meterBytes } from '../rig/screen.ts';
import type { Stage } from '../rig/stage.ts';

const SLOW = { bitsPerSecond: 64_000, delayMs: 150 };
const STALL_MS = 3000;
const MEASURE_MS = 6000;
const LOOK_EVERY_MS = 20;
/** Outlasts every measurement. */
const STREAM_SECONDS = 60;
/** What an interrupt may take, beyond the link's delay and the silence that must follow `x`. */
const INTERRUPT_MS = 50;

export const links: Group = async (stage, runs) => {
  await stage.fillList(1);
  const runsOf = await interleave(runs, [openReeve, openCodex], (open) => measure(stage, open));
  const compared = (field: 'stalledKilobytes' | 'lagMs') => ({
    reeve: median(runsOf(openReeve).map((run) => run[field])),
    codex: median(runsOf(openCodex).map((run) => run[field])),
  });

  const slow = (pty: Pty) => pty.slowDown(SLOW);
  const stalled = (pty: Pty) => void pty.stall();
  const interruptsOn = await interleave(runs, [slow, stalled], (spoil) => timeInterrupt(stage, spoil));
  const promptly = TIMING.wordMs + INTERRUPT_MS;

  return [
    { name: 'Slow link: most that the screen lags, ms', ...compared('lagMs'), target: { atMost: 1000 } },
    {
      name: 'Slow link: `x` to the supervisor, ms',
      reeve: median(interruptsOn(slow)),
      target: { atMost: SLOW.delayMs + promptly },
    },
    {
      name: `Stalled link: output queued in ${STALL_MS / 1000} s, KB`,
      ...compared('stalledKilobytes'),
      target: { atMost: 8 },
    },
    {
      name: 'Stalled link: `x` to the supervisor, ms',
      reeve: median(interruptsOn(stalled)),
      target: { atMost: promptly },
    },
  ];
};

async function measure(stage: Stage, open: Opener) {
  const { pty, send, close } = await open(stage);
  const stream = scriptStream('A', STREAM_SECONDS);
  await send(stage.cue(stream.scene));
  await stream.begun;
  await sleep(1000);

  const resume = pty.stall();
  const queued = meterBytes(pty);
  await sleep(STALL_MS);
  const stalledKilobytes = queued() / 1000;
  resume();
  await sleep(1000);

  pty.slowDown(SLOW);
  let lagMs = 0;
  for (const end = performance.now() + MEASURE_MS; performance.now() < end; await sleep(LOOK_EVERY_MS)) {
    if (!pty.emulator.modes.synchronizedOutputMode) lagMs = Math.max(lagMs, stream.lagMs(pty.screen()));
  }
  await close();
  return { stalledKilobytes, lagMs };
}

async function timeInterrupt(stage: Stage, spoil: (pty: Pty) => void): Promise<number> {
  const session = await stage.addSession('measured');
  const pty = await openDashboard(stage, 'measured');
  const stream = scriptStream('A', STREAM_SECONDS);
  await stage.source.call('message/send', { session, text: stage.cue(stream.scene), mode: 'steer' });
  await stream.begun;
  spoil(pty);
  await sleep(STALL_MS);

  const heard = stage.until(session, ({ session: { turn } }) => turn?.phase !== 'running');
  const pressedAt = performance.now();
  pty.write('x');
  const elapsedMs = (await heard) - pressedAt;
  await pty.close();
  await stage.source.call('session/remove', { session });
  return elapsedMs;
}
