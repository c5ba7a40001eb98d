import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { noteHolder } from '../../src/api/holder.ts';
import { firstAnswer, LOOK_MS, watchSilence } from '../../src/api/silence.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { FakeClock } from '../dashboard/rig/fake-clock.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

/** This process plays a supervisor that runs, and does not answer. */
function busyHome() {
  const paths = resolvePaths({ REEVE_HOME: temporaryDirectory() });
  mkdirSync(paths.state);
  noteHolder(paths);
  const told: (string | null)[] = [];
  return { paths, clock: new FakeClock(), told, tell: (reason: string | null) => void told.push(reason) };
}

const SLOW = `The supervisor (pid ${process.pid}) is slow to answer, and may be busy. If that lasts, see \`reeve daemon logs\`.`;

test('a command outwaits a busy supervisor, and gives no advice to kill it', async () => {
  const { paths, clock, told, tell } = busyHome();
  let answer = (_: string) => {};
  const attempt = (signal: AbortSignal) =>
    new Promise<string>((resolve, reject) => {
      answer = resolve;
      signal.onabort = reject;
    });
  const answered = firstAnswer(paths, attempt, tell, clock);
  await clock.advance(90_000);
  answer('here');
  expect(await answered).toBe('here');
  expect(told).toEqual([SLOW]);
});

test('a command does not wait for ever', async () => {
  const { paths, clock, tell } = busyHome();
  const attempt = (signal: AbortSignal) =>
    new Promise((_, reject) => signal.addEventListener('abort', reject));
  const refused = expect(firstAnswer(paths, attempt, tell, clock)).rejects.toThrow(
    `(pid ${process.pid}) has not answered`,
  );
  await clock.advance(120_000);
  await refused;
});

test('an open connection tells nothing of a short silence, and takes back what it told of a long one', async () => {
  const { paths, clock, told, tell } = busyHome();
  const { heard, stop } = watchSilence(paths, () => {}, tell, clock);
  await clock.advance(5 * LOOK_MS);
  heard();
  expect(told).toEqual([]);
  await clock.advance(3_600_000);
  heard();
  stop();
  expect(told).toEqual([SLOW, null]);
});
