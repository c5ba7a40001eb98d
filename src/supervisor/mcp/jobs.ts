import { isLinked } from '../../model/session.ts';
import { stackOf } from '../../system/log.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { type McpFailed, noteMcpFailure } from '../step/mcp-notice.ts';
import { runsFileOf, tryProgram } from './try-server.ts';

/** The agents say only that a server's connection closed, so one of the person's own is run again to hear why. */
export const mcpCause = defineJob(
  'mcp-cause',
  ({ session: { link, elsewhere } }) => isLinked(link) && !elsewhere && { start: listen },
);

function listen(job: Job): void {
  const { live } = job;
  job.hear((event) => {
    if (event.type === 'mcp-failed')
      findCause(live, event).catch((error) => live.services.log(stackOf(error)));
  });
}

async function findCause(live: LiveSession, failure: McpFailed): Promise<void> {
  const { session } = live.record;
  const { agent, profile } = live.services.catalog.choiceOf(session);
  const environment = live.environment();
  const own = await agent.mcpServers?.({ environment, executable: profile.executable }, session.cwd);
  const server = new Map(Object.entries({ ...own, ...profile.mcp })).get(failure.server);
  if (!server || 'url' in server || runsFileOf(session.cwd, server)) return;
  const found = await tryProgram(server, environment, live.services);
  if (found) live.applyInTurn((step) => noteMcpFailure(step, failure, found));
}
