/** `npm run simulate`: many runs, or the whole story of one. */
import { spawnSync } from 'node:child_process';
import { Command, InvalidArgumentError } from 'commander';
import { simulate, sweepCrashes } from './simulate.ts';

function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of up to nine digits.');
}

const { runs, seed, sweep, keepGoing, ...rest } = new Command('npm run simulate --')
  .option('--runs <count>', 'how many seeds to run; a single run prints every step', wholeNumber, 1000)
  .option('--seed <number>', 'the first seed', wholeNumber, 1)
  .option('--backlog', 'in a repository, with backlogs, landings and children')
  .option('--steps <count>', 'random moves in each run', wholeNumber)
  .option('--crash-at <moment>', 'crash at this moment only, instead of at random', wholeNumber)
  .option('--sweep', 'run each seed again for every moment at which it could crash')
  .option('--keep-going', 'report every seed that fails, instead of stopping at the first')
  .parse()
  .opts();

/** The files of a closed store can stay open for as long as the process lives, so each takes only so many seeds. */
const BATCH = sweep ? 4 : 500;

async function runHere(): Promise<boolean> {
  const startedAt = performance.now();
  let played = 0;
  let hasFailed = false;
  for (let next = seed; next < seed + runs; next++) {
    const plan = { seed: next, ...rest };
    for (const { failure, trace } of sweep ? await sweepCrashes(plan) : [await simulate(plan)]) {
      played += 1;
      if (runs === 1 && !sweep) console.log(trace.join('\n'));
      if (!failure) continue;
      console.log(failure);
      if (!keepGoing) return false;
      hasFailed = true;
    }
  }
  if (hasFailed) return false;
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  console.log(`Seeds ${seed} to ${seed + runs - 1}: the promises held in ${played} runs, in ${seconds} s.`);
  return true;
}

function runInBatches(): boolean {
  let hasFailed = false;
  for (let done = 0; done < runs; done += BATCH) {
    // Of a flag that is given twice, the last counts.
    const batch = ['--seed', `${seed + done}`, '--runs', `${Math.min(BATCH, runs - done)}`];
    const { status } = spawnSync(process.execPath, [...process.argv.slice(1), ...batch], {
      stdio: 'inherit',
    });
    hasFailed ||= status !== 0;
    if (hasFailed && !keepGoing) break;
  }
  return !hasFailed;
}

process.exitCode = (runs > BATCH ? runInBatches() : await runHere()) ? 0 : 1;
