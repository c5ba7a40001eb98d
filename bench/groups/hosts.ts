/** Ten hosts of twenty Codex sessions, each with a supervisor of its own behind a real sshd on loopback. */
import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Act } from '../../src/demo/model/script.ts';
import { REEVE } from '../../test/rig/places.ts';
import { commandFor, startSsh } from '../../test/rig/ssh.ts';
import type { Group } from '../rig/figures.ts';
import { openDashboard } from '../rig/interfaces.ts';
import { median, percentile } from '../rig/samples.ts';
import { whenShown } from '../rig/screen.ts';
import { openStage, type Stage } from '../rig/stage.ts';

const HOSTS = 10;
const SESSIONS = 20;
const REQUESTS_A_RUN = 100;
const METERED_MS = 10_000;

/** Thinks, writes for two seconds and runs a command, again and again: each step changes the session's row. */
const BUSY = Array.from({ length: 200 }, (_, round): Act[] => [
  { think: `**Trying approach ${round}** next.`, wordsPerSecond: 20 },
  { say: `Round ${round}. ${'The token ends before the redirect does. '.repeat(14)}`, wordsPerSecond: 50 },
  { run: `echo round ${round}` },
]);

export const hosts: Group = async (laptop, runs) => {
  const ssh = await startSsh(laptop.root, (cleanUp) => laptop.onClose(async () => cleanUp()));
  laptop.env.PATH = ssh.bin + delimiter + laptop.env.PATH;
  const fleet = [];
  for (let number = 0; number < HOSTS; number += 1) {
    const [name, stage] = [`h${number}`, await openStage()];
    laptop.onClose(stage.close);
    const sessions = [];
    for (let count = 0; count < SESSIONS; count += 1) sessions.push(await stage.addSession(`task-${count}`));
    const wire = await ssh.addTarget(name);
    await laptop.run(REEVE, 'host', 'add', name, name, '--command', commandFor(stage.env));
    fleet.push({ stage, sessions, wire });
  }
  await laptop.addSession('here');
  const pty = await openDashboard(laptop, 'here');
  await pty.waitFor(`${HOSTS * SESSIONS + 1} idle`);

  const delays = [];
  for (let count = 0; count < REQUESTS_A_RUN * runs; count += 1) {
    const { stage, sessions } = fleet[count % HOSTS] ?? fail();
    const session = sessions[Math.floor(count / HOSTS) % SESSIONS] ?? fail();
    const command = `touch wanted-${count}-`;
    const pointer = `request in h${count % HOSTS}:${stage.recordOf(session)?.session.name} `;
    const shown = whenShown(pty, (screen) => screen.includes(pointer));
    const asked = stage.until(session, ({ requests }) => requests.length > 0);
    await send(stage, session, [[{ run: command, because: 'Needed' }]]);
    delays.push((await shown) - (await asked));
    await stage.source.call('session/interrupt', { session });
    await stage.untilDone(session);
  }

  const { stage, sessions, wire } = fleet[0] ?? fail();
  for (const session of sessions) await send(stage, session, BUSY);
  await pty.waitFor(`${SESSIONS} working`);
  const rates = [];
  for (let run = 0; run < runs; run += 1) {
    const before = wire.bytes;
    await sleep(METERED_MS);
    rates.push((wire.bytes - before) / METERED_MS);
  }
  await pty.waitFor(`${SESSIONS} working`);

  return [
    { name: "A host's request on screen, p50, ms", reeve: percentile(delays, 50) },
    { name: "A host's request on screen, p99, ms", reeve: percentile(delays, 99), target: { atMost: 50 } },
    {
      name: 'Traffic of an unwatched host with 20 sessions streaming, KB/s',
      reeve: median(rates),
      target: { atMost: 2 },
    },
  ];
};

function send(stage: Stage, session: string, scene: Act[][]) {
  return stage.source.call('message/send', { session, text: stage.cue(scene), mode: 'steer' });
}

function fail(): never {
  throw new Error('There is no such host or session.');
}
