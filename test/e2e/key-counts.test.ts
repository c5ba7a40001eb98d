/** The jobs of `npm run bench -- keys`, held to their targets. */
import { beforeAll, expect, test } from 'vitest';
import { countKeys, type Desk, fillDesk, KEY_JOBS } from '../../bench/rig/key-jobs.ts';
import { openStage, type Stage } from '../../bench/rig/stage.ts';
import '../rig/slow.ts';

let stage: Stage;
let desk: Desk;

beforeAll(async () => {
  stage = await openStage();
  return () => stage.close();
});

beforeAll(async () => {
  desk = await fillDesk(stage);
}, 180_000);

for (const job of KEY_JOBS) {
  test(`${job.name}: at most ${job.atMost}`, { timeout: 180_000 }, async () => {
    expect(await countKeys(job, desk)).toBeLessThanOrEqual(job.atMost);
  });
}
