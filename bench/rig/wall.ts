/** Six streams at once, side by side on the wall. */
import { REEVE } from '../../test/rig/places.ts';
import { scriptStream } from './prose.ts';
import { meterStreams } from './screen.ts';
import type { Stage } from './stage.ts';

/** A mark for the words of each tile: while warming up, and while measured. */
const MARKS = ['DJ', 'EK', 'FL', 'GM', 'HN', 'IO'];

export async function measureWall(stage: Stage, seconds: number) {
  const tiles = [];
  for (const marks of MARKS) tiles.push({ marks, session: await stage.addSession(`tile-${marks}`) });
  const sessions = tiles.map(({ session }) => session);
  const pty = stage.openTerminal(process.execPath, [REEVE, 'watch', '--wall', ...sessions]);
  for (const { marks } of tiles) await pty.waitFor(`tile-${marks}`);
  await pty.waitUntilGone('Loading…');

  const streamInAll = async (turn: number, length: number) => {
    const streams = await Promise.all(
      MARKS.map(async (marks, index) => {
        const stream = scriptStream(marks.charAt(turn), length);
        const session = sessions[index] ?? '';
        await stage.source.call('message/send', { session, text: stage.cue(stream.scene), mode: 'steer' });
        await stream.begun;
        return stream;
      }),
    );
    const measured = await meterStreams(stage, pty, streams);
    for (const session of sessions) await stage.untilDone(session);
    return measured;
  };
  await streamInAll(0, 1);
  const measured = await streamInAll(1, seconds);

  await pty.close();
  for (const session of sessions) await stage.source.call('session/remove', { session });
  return measured;
}
