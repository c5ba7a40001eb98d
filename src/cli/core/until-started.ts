import type { Source } from '../../api/source.ts';
import { recordOf, until } from '../../client/until.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { describeLostVariables } from '../../model/variables.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { warn } from './output.ts';

/** Waits for the agent to start, and throws if it could not. Warns if it lacks variables. */
export async function untilStarted(source: Source, id: string): Promise<Session> {
  await until(source, id, ({ session }) => session.link !== 'opening');
  const { session, outbox } = recordOf(source, id);
  if (session.lostVariables?.length) warn(cleanLine(describeLostVariables(session)));
  if (session.link === 'open' || !session.failure) return session;
  const kept = outbox.length > 0 ? ` Your text is kept: \`reeve resume ${session.id}\` sends it.` : '';
  throw new Problem('failed', session.failure + kept);
}
