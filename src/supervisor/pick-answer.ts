import { PICK_LIMIT_MS, type Picked, pickPrompt, readPick } from '../grants/pick.ts';
import type { Grant } from '../model/grant.ts';
import type { SessionRecord } from '../model/overview.ts';
import { describeError } from '../model/problem.ts';
import { questionsOf, type Request } from '../model/request.ts';
import type { Clock } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';
import { environmentFor } from './environments.ts';
import { spend } from './reducers/spending.ts';
import type { Reducer } from './reducers/step.ts';
import { picked } from './reducers/unasked.ts';
import type { Roster } from './roster.ts';
import { askAside } from './side-call.ts';

interface Asker {
  record: SessionRecord;
  clientEnvironment: Environment;
  applyInTurn(reducer: Reducer): void;
}

/** Has the session's own agent and account pick an answer, in a conversation that sees nothing of the project. */
export async function pickAnswer(
  { request, grant: { id, cover } }: { request: Request; grant: Grant },
  asker: Asker,
  { roster, clock, scratch }: { roster: Roster; clock: Clock; scratch: string },
): Promise<void> {
  const [question] = questionsOf(request);
  if (!question || cover.type !== 'pick') return;
  const { session } = asker.record;
  const { agent, profile } = roster.lineupOf(session);
  const pick = await askAside({
    agent,
    options: {
      session: `pick-${request.id}`,
      agentSessionId: null,
      name: 'Reeve picks an answer',
      cwd: scratch,
      settings: session.applied?.settings ?? {},
      profile: { executable: profile.executable },
      profileChanged: false,
      environment: environmentFor(session, agent, asker.clientEnvironment),
      trusted: false,
      unconfirmed: [],
    },
    prompt: pickPrompt(cover, question),
    limitMs: PICK_LIMIT_MS,
    clock,
    onSpent: (counter, total) => asker.applyInTurn((step) => spend(step, counter, total)),
  }).then(
    (text) => readPick(cover, text),
    (error): Picked => ({ refused: describeError(error) }),
  );
  asker.applyInTurn((step) => picked(step, request.id, id, pick));
}
