import type { AgentEvent } from '../../agents/contract.ts';
import { stackOf } from '../../system/log.ts';
import type { Attendant, LiveSession, Services } from '../runtime/live-session.ts';
import { type McpFailed, noteMcpFailure } from '../step/mcp-notice.ts';
import { runsFileOf, tryProgram } from './try-server.ts';

/** The agents say only that a server's connection closed, so one of the person's own is run again to hear why. */
export class McpAttendant implements Attendant {
  constructor(
    private readonly live: LiveSession,
    private readonly deps: Services,
  ) {}

  sync(): void {}

  hear(event: AgentEvent): void {
    if (event.type === 'mcp-failed') this.findCause(event).catch((error) => this.deps.log(stackOf(error)));
  }

  stop(): void {}

  private async findCause(failure: McpFailed): Promise<void> {
    const { session } = this.live.record;
    if (session.elsewhere) return;
    const { agent, profile } = this.deps.catalog.choiceOf(session);
    const environment = this.live.environment();
    const own = await agent.mcpServers?.({ environment, executable: profile.executable }, session.cwd);
    const server = new Map(Object.entries({ ...own, ...profile.mcp })).get(failure.server);
    if (!server || 'url' in server || runsFileOf(session.cwd, server)) return;
    const found = await tryProgram(server, environment, this.deps);
    if (found) this.live.applyInTurn((step) => noteMcpFailure(step, failure, found));
  }
}
