/** What else happens while a supervisor ends. */
import { existsSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { fetchHandOver, openOffer } from '../../src/api/hand-over.ts';
import { createDirectories, resolvePaths } from '../../src/config/paths.ts';
import { StoreFailure } from '../../src/store/failure.ts';
import { startGoal, startWithoutGoal } from '../goals/rig.ts';
import { runs } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

function fillDisk(rig) {
  return vi.spyOn(rig.store(), 'transaction').mockImplementation(() => {
    throw new StoreFailure('The disk is full.');
  });
}

/** A shutdown waits for it. */
function beginMerge(rig) {
  let finish = () => {};
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  void rig.supervisor().queues.run('repository', () => finished);
  return finish;
}

function newHome() {
  const paths = resolvePaths({ REEVE_HOME: temporaryDirectory() });
  createDirectories(paths);
  return paths;
}

test('of two restarts at the same moment one makes the offer, and the other waits for it', async () => {
  const paths = newHome();
  const both = [openOffer(paths), openOffer(paths)];
  const offer = await Promise.race(both);
  const handOver = { own: { NAME: 'value' }, values: [], logins: [], processes: {} };
  offer.give(handOver);
  expect(await fetchHandOver(paths)).toEqual(handOver);
  offer.close();
  expect(await Promise.all(both)).toContain(null);
});

test('what a killed restart has left is no obstacle to the next', async () => {
  const paths = newHome();
  writeFileSync(paths.handOverSocket, '');
  (await openOffer(paths)).close();
  expect(existsSync(paths.handOverSocket)).toBe(false);
});

test('a session that comes into being during the hand-over has its variables in it', async () => {
  const rig = await startWithoutGoal();
  const finishMerge = beginMerge(rig);
  const handOver = rig.handle('restart/hand-over', { now: true });
  await rig.handle('session/create', { cwd: rig.project }, { environment: { OWN: 'made-up-value' } });
  finishMerge();
  expect((await handOver).values).toContain('made-up-value');
});

test('a goal that is set during daemon stop is paused too', async () => {
  const rig = await startWithoutGoal();
  const finishMerge = beginMerge(rig);
  const stopped = rig.handle('supervisor/stop', {});
  await rig.set();
  finishMerge();
  expect(await stopped).toMatchObject({ paused: [{ work: 'its goal' }], notPaused: [] });
});

test('on a full disk, daemon stop names the work that it could not pause', async () => {
  const rig = await startGoal();
  await rig.begin();
  fillDisk(rig);
  expect(await rig.handle('supervisor/stop', {})).toEqual({
    paused: [],
    notPaused: [rig.record().session.name],
  });
});

test('a request that was withdrawn while the disk was full is refused as that', async () => {
  const rig = await startGoal();
  await rig.begin();
  await rig.emit(runs('make'));
  const [{ id, key }] = rig.record().requests;
  const full = fillDisk(rig);
  await rig.emit({ type: 'request-closed', key });
  full.mockRestore();
  await expect(rig.call('request/decide', { request: id, decision: { type: 'approve' } })).rejects.toThrow(
    'no longer open',
  );
});
