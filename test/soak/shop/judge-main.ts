/** Holds the landings that Reeve acknowledged against git. Call it while none is under way. */
import type { Repository } from './repository.ts';
import type { Landed } from './story.ts';

export async function judgeMain(repository: Repository, landed: Landed[]): Promise<string[]> {
  const faults = [];
  const moves = await repository.moves();
  for (const move of moves) {
    if (!repository.hasPassed(move)) faults.push(`main moved to ${move.to}, on which no check had passed.`);
    if (!move.isForward) faults.push(`main moved to ${move.to}, and left ${move.from} behind.`);
    if (!landed.some(({ commit }) => commit === move.to))
      faults.push(`main moved to ${move.to}, which no landing names.`);
  }
  for (const { commit, jobs } of landed) {
    const own = moves.filter(({ to }) => to === commit);
    const [due, found] = [jobs.map(({ file }) => `A ${file}`), own.flatMap(({ changes }) => changes)];
    const what = `${jobs[0].id} landed as ${commit}`;
    if (own.length !== 1) faults.push(`${what}, and main moved there ${own.length} times.`);
    else if (String(due.sort()) !== String(found.sort()))
      faults.push(`${what}, with ${found} in place of ${due}.`);
  }
  const left = await repository.git('status', '--porcelain');
  if (left) faults.push(`The checkout differs from main:\n${left}`);
  return faults;
}
