import { Problem } from '../../../model/problem.ts';
import { modeFrom } from '../../../model/session.ts';
import { refuseWithoutSandbox } from '../../../sandbox/probe.ts';
import type { Versioned } from '../../by-version.ts';
import type { Agent, AgentHost } from '../../contract.ts';
import { Inspector, LOGGED_OUT, locate } from '../installation.ts';
import { billingOf } from './billing.ts';
import { Conversation } from './conversation.ts';
import { openCodeHistory } from './history.ts';
import { listModels } from './models.ts';
import { Servers } from './servers.ts';

/** `first` is the adapter for version 1. Both have the same home, config files and sandbox. */
export function createVersion2(first: Agent, host: AgentHost): Versioned {
  const servers = new Servers(host);
  const inspector = new Inspector(
    (need) =>
      servers.borrow(need, async (lease) => ({
        version: lease.version,
        models: await listModels(lease.client),
        billingFor: await billingOf(lease, need),
      })),
    host,
  );
  const agent: Agent = {
    ...first,
    proofOfDelivery: 'An event says that the message has left the inbox for the conversation',
    inspect: (installation) => inspector.inspect(installation),
    history: openCodeHistory(servers, host),
    async open(options, emit) {
      const { environment, profile, settings } = options;
      if (modeFrom(settings, '').sandboxed) await refuseWithoutSandbox(environment);
      const executable = locate({ environment, executable: profile.executable });
      const lease = await servers.connect({ ...options, executable });
      try {
        options.onProcess?.(lease.process);
        const models = await listModels(lease.client);
        if (models.length === 0) throw new Problem('failed', LOGGED_OUT);
        return await Conversation.open({ lease, models, options, emit, host });
      } catch (error) {
        await lease.release();
        throw error;
      }
    },
  };
  return { major: 2, agent, holds: (session) => servers.holds(session) };
}
