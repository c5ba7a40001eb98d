/** Opens a session's thread on a server that has been reached. */
import { Problem } from '../../model/problem.ts';
import type { AgentHost, Connection, Emit, OpenOptions } from '../contract.ts';
import { LOGGED_OUT, readBilling } from './account.ts';
import { Conversation } from './conversation.ts';
import { GateCalls } from './gate-calls.ts';
import { loadThread } from './load.ts';
import { Router } from './router.ts';
import { LOST } from './rpc.ts';
import type { Lease } from './servers.ts';
import { settingsUpdate } from './settings.ts';
import { threadConfig } from './thread-config.ts';

export async function openConversation(
  lease: Lease,
  options: OpenOptions,
  emit: Emit,
  host: AgentHost,
): Promise<Connection> {
  const { rpc } = lease;
  const { elsewhere } = options;
  if (lease.process) options.onProcess?.(lease.process);
  const router = new Router(lease, emit, elsewhere !== undefined);
  let conversation: Conversation | undefined;
  rpc.listener = {
    onIncoming: (incoming) => router.receive(incoming),
    onUnreadable: (why) => router.skip(why),
    onLost() {
      void lease.release();
      conversation?.lost(elsewhere ? `Reeve lost ${elsewhere.where}. Start it again to go on.` : LOST);
    },
  };
  for (const warning of rpc.configWarnings) router.receive(warning);

  const billing = elsewhere ? undefined : await readBilling(rpc);
  if (billing === null) {
    lease.retire();
    throw new Problem('failed', LOGGED_OUT);
  }
  const calls = new GateCalls(host.files, options.session, host.clock);
  const config = elsewhere ? null : await threadConfig(rpc, options, calls.hooks);
  // Settings that would be refused must leave no thread behind.
  if (config && !options.agentSessionId) settingsUpdate(config, options, options.settings, '');
  const loaded = await loadThread(rpc, options, config, host);
  emit({ type: 'identified', agentSessionId: loaded.thread.id });
  if (billing) emit({ type: 'billing', billing });

  conversation = new Conversation(loaded, options, lease, router, config, calls, emit, host);
  try {
    await conversation.catchUp(loaded);
    return conversation;
  } catch (error) {
    // A turn that is under way is left for the next attempt.
    if (loaded.thread.status.type !== 'active') await conversation.close();
    throw error;
  }
}
