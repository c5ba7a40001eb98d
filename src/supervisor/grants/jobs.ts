import { ASIDE_NAMES } from '../../agents/contract.ts';
import type { Grant } from '../../model/grant.ts';
import { describeError } from '../../model/problem.ts';
import { questionsOf, type Request } from '../../model/request.ts';
import type { LiveSession, Services } from '../runtime/live-session.ts';
import { sameAgent, sideCall } from '../runtime/side-call.ts';
import { picked } from './policy/index.ts';
import { PICK_LIMIT_MS, type Picked, pickPrompt, readPick } from './policy/pick.ts';

/** Has the session's own agent and account pick an answer, in a conversation that sees nothing of the project. */
export async function pickAnswer(
  { request, grant: { id, cover } }: { request: Request; grant: Grant },
  asker: LiveSession,
  { catalog, clock, scratch }: Services,
): Promise<void> {
  const [question] = questionsOf(request);
  if (!question || cover.type !== 'pick') return;
  const pick = await sideCall(asker, {
    helper: sameAgent(asker, catalog),
    id: `pick-${request.id}`,
    name: ASIDE_NAMES.pick,
    cwd: scratch,
    tools: 'none',
    prompt: pickPrompt(cover, question),
    limitMs: PICK_LIMIT_MS,
    clock,
  }).then(
    (text) => readPick(cover, text),
    (error): Picked => ({ refused: describeError(error) }),
  );
  asker.applyInTurn((step) => picked(step, request.id, id, pick));
}
