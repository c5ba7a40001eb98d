/** Conversations that began on version 1. Version 2 copies them into its own tables once, when it first starts. */
import { z } from 'zod';
import { Problem } from '../../../model/problem.ts';
import { type Clock, sleep } from '../../../system/clock.ts';
import { NotFound, parseAnswer } from '../api.ts';
import { isSteer, startsTurn } from '../prompts.ts';
import type { Api } from './api.ts';
import { Message, Session } from './protocol.ts';

const COPY_WAIT_MS = 100_000;
const POLL_MS = 250;

const Copying = z.object({ status: z.string(), error: z.string().optional() });

const WAY_BACK =
  'If it began on OpenCode 1, that still has it: install that again with `npm install -g opencode-ai`, or hand the work off to a new session.';

export const UPGRADED =
  'OpenCode has been upgraded to version 2, which goes on with its own copy of this conversation. Version 1 would not see what is said from here on.';

/** Waits for one that is still being copied. */
export async function findSession(api: Api, id: string, clock: Clock): Promise<Session> {
  for (const deadline = clock.now() + COPY_WAIT_MS; clock.now() < deadline; await sleep(clock, POLL_MS)) {
    const { status, error } = parseAnswer(Copying, await api.call('GET', '/experimental/migration/v1'));
    try {
      return await api.read(Session, `/session/${id}`);
    } catch (failure) {
      if (!(failure instanceof NotFound)) throw failure;
    }
    if (status === 'running' || status === 'required') continue;
    const cause = error ? ` (copying failed: ${error.split('\n')[0]})` : '';
    throw new Problem('not-found', `OpenCode 2 does not have this conversation${cause}. ${WAY_BACK}`);
  }
  throw new Problem(
    'failed',
    'OpenCode 2 is still copying the conversations of version 1. Resume the session to let it go on.',
  );
}

/** Whether Reeve's last message went through version 1. */
export async function isFromVersion1(api: Api, id: string): Promise<boolean> {
  const [last] = await api.read(z.array(Message), `/session/${id}/message?type=user&limit=1`);
  return last !== undefined && (startsTurn(last) || isSteer(last));
}
