/** How many keys some everyday jobs take, text apart. */
import type { Figure, Group } from '../rig/figures.ts';
import { countKeys, fillDesk, KEY_JOBS } from '../rig/key-jobs.ts';

export const keys: Group = async (stage) => {
  const desk = await fillDesk(stage);
  const figures: Figure[] = [];
  for (const job of KEY_JOBS)
    figures.push({ name: job.name, reeve: await countKeys(job, desk), target: { atMost: job.atMost } });
  return figures;
};
