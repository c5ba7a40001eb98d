import { describeError } from '../../model/problem.ts';
import type { Request } from '../../model/request.ts';
import { type DueJob, defineJob, type Job } from '../runtime/job.ts';
import { paidBy, sameAgent } from '../runtime/side-call.ts';
import { askToPick } from './ask-to-pick.ts';
import { picked } from './policy/index.ts';
import { judge } from './policy/judge.ts';
import { objectiveOf } from './policy/pick.ts';

export const pick = defineJob('pick', ({ requests }) =>
  requests.flatMap((request): DueJob | [] => {
    if (request.whyAsked?.pick !== 'under-way') return [];
    const { grant } = request.whyAsked;
    return {
      key: `${request.id}:${grant}`,
      start: (job) => pickAnswer(job, request, grant),
      failed: (step, error) => picked(step, request.id, grant, { refused: describeError(error) }),
    };
  }),
);

/** The session's own agent and account pick. */
async function pickAnswer(job: Job, request: Request, grant: string): Promise<void> {
  const { live, signal } = job;
  const verdict = judge(request, live.origin(), live.services.grants.snapshot());
  if (verdict.type !== 'pick') throw new Error('its grant no longer holds');
  const objective = objectiveOf(live.record);
  const pick = await askToPick(paidBy(live), sameAgent(live), {
    request,
    chosen: verdict.chosen,
    objective,
    signal,
  });
  job.apply((step) => picked(step, request.id, grant, pick));
}
