/** Opens a conversation, and stands in as the agent's listener until there is one. */
import type { SessionNotification, SessionUpdate } from '@agentclientprotocol/sdk';
import type { Clock } from '../../system/clock.ts';
import type { Emit, OpenOptions } from '../contract.ts';
import { billingOf } from './billing.ts';
import { Conversation } from './conversation.ts';
import type { Starter } from './manner.ts';
import type { Peer } from './peer.ts';
import { translateOther } from './requests.ts';
import { missingMcpPrograms, openSession } from './session.ts';

/** Any other update this early is history that `session/load` replays, and Reeve has that already. */
const STILL_TRUE = new Set<SessionUpdate['sessionUpdate']>(['available_commands_update', 'usage_update']);

export async function openConversation(
  peer: Peer,
  starter: Starter,
  options: OpenOptions,
  emit: Emit,
  clock: Clock,
) {
  const latest = new Map<string, SessionNotification>();
  const warn = (text: string) => emit({ type: 'warning', text });
  peer.listener = {
    onUpdate(notification) {
      const kind = notification.update.sessionUpdate;
      if (STILL_TRUE.has(kind)) latest.set(kind, notification);
      // This is when an agent tells of what it failed to load.
      if (kind === 'notice') latest.set(JSON.stringify(notification.update), notification);
    },
    // No answer could reach the agent before the session is open.
    async onRequest(incoming) {
      warn(
        `${peer.name} asked something as it started (${incoming.method}). Run it by itself to answer that.`,
      );
      return translateOther(incoming).respond(null);
    },
    onUnreadable: (why) => warn(`Skipped a record from ${peer.name} that was ${why}, as it started.`),
    onLost() {},
  };

  const session = await openSession(peer, starter.mannerFor, options, emit);
  emit({ type: 'identified', agentSessionId: session.sessionId });
  emit({ type: 'billing', billing: await billingOf(peer, session.greeting) });
  for (const failure of missingMcpPrograms(options)) emit(failure);
  const conversation = new Conversation(peer, session, options, emit, clock);
  await conversation.configure(options.settings);
  peer.listener = conversation;
  for (const notification of latest.values()) conversation.onUpdate(notification);
  for (const message of options.unconfirmed) emit({ type: 'undelivered', message, cause: 'unknown' });
  emit({ type: 'opened', turn: null, openRequests: [], hasBackgroundWork: false });
  return conversation;
}
