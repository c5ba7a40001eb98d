/** What the API's methods on landings do. */
import type { Handlers } from '../../api/server.ts';
import { isPastCancelling, isUnderWay, type Landing } from '../../model/landing.ts';
import { Problem } from '../../model/problem.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { recount } from '../work/changes.ts';
import { planLanding, previewLanding } from './plan.ts';
import { cancelLanding, queueLanding } from './policy/reducers.ts';

type LandMethod = Extract<keyof Handlers, `land/${string}`>;

export function createLandHandlers(supervisor: Supervisor): Pick<Handlers, LandMethod> {
  return {
    'land/preview': async ({ session, ...wishes }) => {
      const runner = supervisor.runner(session);
      const preview = await previewLanding(runner, wishes);
      // The counts that are shown beside it must take in the person's own changes.
      void recount(runner);
      return preview;
    },
    'land/start': async ({ session, wishes, tree }, caller) => {
      const landing = await planLanding(supervisor.runner(session), wishes, tree);
      const { id } = landing;
      supervisor.apply(session, caller, (step) => queueLanding(step, landing), { id });
      return { id };
    },
    'land/wait': async ({ session }) => {
      const runner = supervisor.runner(session);
      // The next step may already take it away.
      let last: Landing | null | undefined;
      await runner.until((record) => {
        last = record.session.landing;
        return !isUnderWay(last);
      });
      if (last?.result) return last.result;
      throw new Problem(
        'not-found',
        `${runner.record.session.name} is not being landed. \`reeve land\` does that.`,
      );
    },
    'land/cancel': ({ session }, caller) =>
      supervisor.apply(session, caller, (step) => {
        const { landing, name } = step.session;
        if (isPastCancelling(landing))
          throw new Problem('conflict', `${name} has passed its checks and is landing at this moment.`);
        if (isUnderWay(landing)) cancelLanding(step, 'you cancelled it.');
        else if (landing) step.update({ landing: null });
      }),
  };
}
