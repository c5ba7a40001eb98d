import { SIDE_CALL_NAMES } from '../../agents/contract.ts';
import { describeError } from '../../model/problem.ts';
import { questionsOf, type Request } from '../../model/request.ts';
import { type DueJob, defineJob, type Job } from '../runtime/job.ts';
import { sameAgent, sideCall } from '../runtime/side-call.ts';
import { picked } from './policy/index.ts';
import { PICK_LIMIT_MS, pickPrompt, readPick } from './policy/pick.ts';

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

/** Has the session's own agent and account pick an answer, in a conversation that sees nothing of the project. */
async function pickAnswer(job: Job, request: Request, grant: string): Promise<void> {
  const { live, signal } = job;
  const { grants, scratch, newId } = live.services;
  const [question] = questionsOf(request);
  const cover = grants.all.find(({ id }) => id === grant)?.cover;
  if (!question || cover?.type !== 'pick') throw new Error('its grant no longer holds');
  const text = await sideCall(live, {
    helper: sameAgent(live),
    id: `pick-${newId()}`,
    name: SIDE_CALL_NAMES.pick,
    cwd: scratch,
    tools: 'none',
    prompt: pickPrompt(cover, question),
    limitMs: PICK_LIMIT_MS,
    signal,
  });
  job.apply((step) => picked(step, request.id, grant, readPick(cover, text)));
}
