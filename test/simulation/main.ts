/** `npm run simulate`: many runs, or the whole story of one. */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Command, InvalidArgumentError } from 'commander';
import { simulate, sweepCrashes } from './simulate.ts';

const MOST_FAILURES = 10;
const REPORT_EVERY = 1000;
const COLLECT_EVERY = 100;

// libsql keeps a closed store's files open until its statements are collected, and V8 does not see their weight.
setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of up to nine digits.');
}

const { runs, seed, sweep, ...rest } = new Command('npm run simulate --')
  .option('--runs <count>', 'how many seeds to run; a single run prints every step', wholeNumber, 1000)
  .option('--seed <number>', 'the first seed', wholeNumber, 1)
  .option('--steps <count>', 'random moves in each run', wholeNumber)
  .option('--crash-at <moment>', 'crash at this moment only, instead of at random', wholeNumber)
  .option('--sweep', 'run each seed again for every moment at which it could crash')
  .parse()
  .opts();

const startedAt = performance.now();
let [done, failures] = [0, 0];
const report = () =>
  console.log(`${done} runs, ${failures} failed, in ${Math.round((performance.now() - startedAt) / 1000)} s`);

while (done < runs && failures < MOST_FAILURES) {
  const plan = { seed: seed + done, ...rest };
  const outcomes = sweep ? await sweepCrashes(plan) : [await simulate(plan)];
  const { failure, trace = [] } = outcomes.find((outcome) => outcome.failure) ?? outcomes[0] ?? {};
  if (runs === 1 && !sweep) console.log(trace.join('\n'));
  if (sweep) console.log(`seed ${plan.seed}: ${outcomes.length - 1} crashes`);
  if (failure) console.log(failure);
  failures += failure ? 1 : 0;
  if (++done % REPORT_EVERY === 0 && done < runs) report();
  if (sweep || done % COLLECT_EVERY === 0) collectGarbage();
}
report();
process.exitCode = failures > 0 ? 1 : 0;
