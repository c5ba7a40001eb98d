import type { Handlers } from '../../api/server.ts';
import type { TURN_METHODS } from '../../api/turn-methods.ts';
import { pastTurnOf } from '../../model/turn-record.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { checkpointsOf, updateCheckpoints } from './policy/state.ts';
import { takeNow } from './spans.ts';

export function createTurnHandlers(supervisor: Supervisor): Pick<Handlers, keyof typeof TURN_METHODS> {
  const { store, catalog, checkpoints } = supervisor.options;
  return {
    'turn/list': ({ session }) =>
      store.turns.of(supervisor.runner(session).record.session.id).map(pastTurnOf),
    'turn/mark-seen': async ({ session }) => {
      const runner = supervisor.runner(session);
      const { last, seen } = checkpointsOf(runner.record);
      // Where none are taken, there is nothing to compare with later.
      if (!last || !catalog.takesCheckpoints() || runner.record.session.worktree?.removed) return {};
      const latest = store.turns.byNumber(session, store.turns.count(session));
      const turn = latest ? latest.number + Number(latest.after !== null) : 1;
      const checkpoint = await takeNow(runner);
      runner.apply((step) => updateCheckpoints(step, { seen: { checkpoint, turn } }));
      if (seen) await checkpoints.drop(session, [seen.checkpoint]);
      return {};
    },
  };
}
