import type { Random } from '../../rig/random.ts';
import type { Job, Jobs } from './jobs.ts';
import type { Keeper } from './keeper.ts';
import type { Repository } from './repository.ts';

/** Reeve has said that this commit put the files of these jobs on main. */
export interface Landed {
  commit: string | null;
  jobs: Job[];
}

/** What the stories share. */
export interface Stage {
  repository: Repository;
  jobs: Jobs;
  keeper: Keeper;
  landed: Landed[];
  faults: string[];
}

/** For a new session. OpenCode comes seldom, as its start costs eight times as much. */
export function pickAgent(random: Random): string {
  if (random.chance(0.12)) return 'opencode';
  return random.chance(0.5) ? 'codex' : 'claude';
}

/** A piece of work that is done again and again. It judges what it alone knows. */
export interface Story {
  play(random: Random): Promise<void>;
  /** After the last time. */
  close?(): Promise<void>;
}
