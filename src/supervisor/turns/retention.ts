/** Drops the checkpoints that are too old, and those whose session is gone. */
import { NO_CHECKPOINTS } from '../../model/checkpoints.ts';
import type { TurnRecord } from '../../model/turn-record.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import type { Step } from '../step/step.ts';
import { checkpointsOf } from './policy/state.ts';

const EXPIRED = 'They were removed for their age, which checkpoints.keep in config.toml sets.';

/** The sessions that have checkpoints, and are no longer in the store. */
export async function findOrphans({ options: { checkpoints, store } }: Supervisor): Promise<string[]> {
  const holders = await checkpoints.sessions();
  const known = new Set(store.records.list().map(({ id }) => id));
  return holders.filter((id) => !known.has(id));
}

export async function dropOrphans(supervisor: Supervisor): Promise<void> {
  for (const id of await findOrphans(supervisor)) await supervisor.options.checkpoints.drop(id);
}

/** A turn's go once it is that old. All others, such as those that undo a rewind, once the session is unused for as long. */
export async function dropExpired(supervisor: Supervisor, keepMs: number): Promise<void> {
  const { checkpoints, store, clock } = supervisor.options;
  const cutoff = clock.now() - keepMs;
  for (const id of await checkpoints.sessions()) {
    const turns = store.turns.of(id);
    const isOld = ({ endedAt }: TurnRecord) => endedAt !== null && endedAt <= cutoff;
    const old = turns.filter((turn) => turn.before && isOld(turn));
    const isQuiet = turns.every(isOld) && store.items.latestTime(id) <= cutoff;
    if ((old.length === 0 && !isQuiet) || supervisor.runners.setAside([id]).length > 0) continue;
    const runner = supervisor.runners.get(id);
    if (!runner) continue;
    const { last, seen, unclosed } = checkpointsOf(runner.record);
    if (unclosed.length > 0 || runner.record.session.rewinding) continue;
    const { link, stateSince } = runner.record.session;
    const isUnused = isQuiet && stateSince <= cutoff && (link === 'closed' || link === 'stopped');
    runner.apply((step) => expire(step, old, isUnused));

    // A turn that the agent begins by itself starts from the checkpoint that closed a rewind.
    const undoing = store.rewinds.of(id).map(({ files }) => files?.after);
    const needed = new Set([
      last,
      seen?.checkpoint,
      ...undoing,
      ...turns.filter((turn) => !isOld(turn)).flatMap(endsOf),
    ]);
    await checkpoints.drop(id, isUnused ? undefined : old.flatMap(endsOf).filter((end) => !needed.has(end)));
  }
}

function expire(step: Step, turns: TurnRecord[], isUnused: boolean): void {
  for (const turn of turns) step.putTurn({ ...turn, before: null, after: null, whyNoCheckpoint: EXPIRED });
  if (isUnused) step.update({ checkpoints: NO_CHECKPOINTS });
}

function endsOf({ before, after }: TurnRecord): string[] {
  return [before, after].filter((end) => end !== null);
}
