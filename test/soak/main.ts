// `npm run soak -- [--rounds N] [--minutes N] [--seed N]`: see docs/internals/testing.md.
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import type { Scene } from '../../src/demo/model/script.ts';
import { describeError } from '../../src/model/problem.ts';
import { createWorld } from '../rig/world.ts';
import { Soak } from './soak.ts';

const ROUNDS_BETWEEN_RESTS = 10;
/** A story takes many rounds, and what it does during a rest meets no kill. */
const ROUNDS_BETWEEN_SHOP_RESTS = 50;

const { values } = parseArgs({
  options: {
    rounds: { type: 'string', default: '200' },
    minutes: { type: 'string', default: 'Infinity' },
    seed: { type: 'string', default: String(randomInt(1_000_000)) },
  },
});
const [rounds, minutes, seed] = [values.rounds, values.minutes, values.seed].map(Number);
if (!Number.isInteger(rounds) || rounds < 1 || !(minutes > 0) || !Number.isInteger(seed)) {
  console.error('Usage: npm run soak -- [--rounds N] [--minutes N] [--seed N]');
  process.exit(2);
}

const scenes: Record<string, Scene> = {};
const cleanUps: (() => unknown)[] = [];
const world = await createWorld(scenes, (cleanUp) => cleanUps.unshift(cleanUp));
const soak = new Soak(world, scenes, seed);
console.log(`${rounds} rounds with seed ${seed}, in ${world.root}`);

try {
  await soak.begin();
  for (let round = 1; round <= rounds; round += 1) {
    await soak.round();
    const isLast = round === rounds || process.uptime() > minutes * 60;
    if (round % ROUNDS_BETWEEN_RESTS !== 0 && !isLast) continue;
    if (round % ROUNDS_BETWEEN_SHOP_RESTS === 0) await Promise.all([soak.rest(), soak.shop.rest()]);
    else await soak.rest();
    console.log(`Round ${round}, after ${Math.round(process.uptime())} s`);
    if (isLast || soak.faults.length > 0) break;
  }
  console.log(await soak.end());
} catch (error) {
  soak.faults.push(describeError(error));
}
await soak.stop();

if (soak.faults.length === 0) {
  for (const cleanUp of cleanUps) await cleanUp();
  console.log('Nothing was lost, done twice or left running.');
} else {
  await world.model.close();
  console.error(
    `${soak.faults.join('\n')}\nFailed with seed ${seed}. The store and logs are in ${world.root}.`,
  );
  process.exitCode = 1;
}
