/** What the API's methods on rounds of review do. */
import type { Handlers } from '../../api/server.ts';
import { isWorkUnfinished } from '../../model/busy.ts';
import { Problem, refuse } from '../../model/problem.ts';
import { isUnderReview, type ReviewWishes } from '../../model/review-rounds.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { diffToReview } from './job.ts';
import { beginReviewRounds } from './policy/reducers.ts';
import { reviewerNamed } from './reviewer.ts';

export function createReviewHandlers(supervisor: Supervisor): Pick<Handlers, 'review/start' | 'review/wait'> {
  return {
    'review/start': async ({ session, wishes, target }, caller) => {
      const runner = supervisor.runner(session);
      checkRounds(wishes);
      if (wishes.fix && target && target.type !== 'branch')
        refuse(
          'fix',
          'the next round would not see all that was mended. Review its work, or a branch with --base.',
        );
      reviewerNamed(wishes.agent, runner);
      if (!isWorkUnfinished(runner.record) && !runner.record.run) await diffToReview(runner, target);
      const id = runner.services.newId();
      supervisor.apply(session, caller, (step) => beginReviewRounds(step, { id, wishes, target }), { id });
      return { id };
    },
    'review/wait': async ({ session }) => {
      const runner = supervisor.runner(session);
      let last = runner.record.session.reviewRounds;
      await runner.until(({ session: { reviewRounds, pausedWork } }) => {
        last = reviewRounds;
        return !isUnderReview(last) || Boolean(pausedWork?.review);
      });
      const { name } = runner.record.session;
      if (!last)
        throw new Problem('not-found', `${name} is not being reviewed. \`reeve review --agent\` does that.`);
      if (!isUnderReview(last)) return last;
      throw new Problem(
        'failed',
        `The review of ${name} was paused when the supervisor stopped. \`reeve resume --all\` takes it up.`,
      );
    },
  };
}

export function checkRounds({ fix, rounds }: ReviewWishes): void {
  if (fix && rounds === 1)
    refuse(
      'rounds',
      'what is mended is reviewed again, so --fix takes at least 2. Give more, or leave out --fix.',
    );
  if (!fix && rounds !== undefined && rounds > 1)
    refuse('rounds', 'nothing would change between them. Add --fix, or leave this out.');
}
