/** A hundred real Codex sessions. Twenty stream, one of them on screen, while the others ask in turn. */
import type { Act } from '../../src/demo/model/script.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import type { Group } from '../rig/figures.ts';
import { openDashboard } from '../rig/interfaces.ts';
import { percentile } from '../rig/samples.ts';
import { whenShown } from '../rig/screen.ts';
import type { Stage } from '../rig/stage.ts';

const SESSIONS = 100;
const STREAMING = 20;
const REQUESTS_A_RUN = 100;
const PARAGRAPH: Act = { say: 'The token ends before the redirect does. '.repeat(40), wordsPerSecond: 50 };

export const crowd: Group = async (stage, runs) => {
  const sessions = await stage.addSessions(SESSIONS);
  const [askers, streamers] = [sessions.slice(0, -STREAMING), sessions.slice(-STREAMING)];
  const pty = await openDashboard(stage, `task-${SESSIONS}`);

  let isOver = false;
  const streams = streamers.map(async (session) => {
    while (!isOver) {
      await send(stage, session, [[PARAGRAPH]]);
      await stage.until(session, (record) => record.session.turn !== null);
      await stage.untilDone(session);
    }
  });
  await pty.waitFor(`${STREAMING} working`);

  const delays = [];
  for (let count = 0; count < REQUESTS_A_RUN * runs; count += 1) {
    const session = askers[count % askers.length] ?? '';
    const command = `touch wanted-${count}-`;
    const pointer = `request in ${stage.recordOf(session)?.session.name} `;
    const shown = whenShown(pty, (screen) => screen.includes(pointer));
    await send(stage, session, [[{ run: command, because: 'Needed' }]]);
    const shownAt = performance.timeOrigin + (await shown);
    await stage.until(session, ({ requests }) => requests.length > 0);
    for (const { id, openedAt } of stage.recordOf(session)?.requests ?? []) {
      delays.push(shownAt - openedAt);
      await stage.source.call('request/decide', { request: id, decision: { type: 'deny' } });
    }
    await stage.untilDone(session);
  }
  isOver = true;
  await Promise.all(streams);

  const name = `${SESSIONS} Codex sessions, ${STREAMING} streaming:`;
  return [
    {
      name: `${name} sessions that complete`,
      reeve: sessions.filter((session) => hasCompleted(stage.recordOf(session))).length,
      target: { atLeast: SESSIONS },
    },
    { name: `${name} a request on screen, p50, ms`, reeve: percentile(delays, 50) },
    { name: `${name} a request on screen, p99, ms`, reeve: percentile(delays, 99), target: { atMost: 50 } },
  ];
};

function send(stage: Stage, session: string, scene: Act[][]) {
  return stage.source.call('message/send', { session, text: stage.cue(scene), mode: 'steer' });
}

function hasCompleted(record: SessionRecord | undefined): boolean {
  return record?.session.state === 'idle' && record.session.lastTurn?.status === 'completed';
}
