/** The real server and client on a socket, with transcripts that a test writes by hand and no supervisor. */
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openLocalChannel } from '../../src/api/channel.ts';
import { ApiConnection } from '../../src/api/connection.ts';
import { LiveSource } from '../../src/api/live-source.ts';
import { localRoute } from '../../src/api/route.ts';
import { serve } from '../../src/api/server.ts';
import { Subscriptions } from '../../src/api/subscriptions.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { said } from '../dashboard/rig/samples.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

export const OWN_MARK = 'own';

export async function startServer(handlers = {}) {
  const socket = join(temporaryDirectory(), 'socket');
  const subscriptions = new Subscriptions();
  const texts = new Map<string, string>();
  const snapshots = {
    overview: () => ({ records: [], rateLimits: [] }),
    idsByUrgency: () => [],
    transcript: (id) => ({
      ...id,
      items: [said(id.session, 1, texts.get(id.session) ?? '')],
      hasOlder: false,
    }),
  };
  const server = await serve({
    socket,
    handlers,
    subscriptions,
    snapshots,
    earlierResult: (callId) => (callId === 'earlier' ? {} : undefined),
    isOwnMark: (mark) => mark === OWN_MARK,
    onClient() {},
    log() {},
  });
  onTestFinished(() => server.close());
  const channels = [];

  async function connect(environment = {}) {
    const channel = await openLocalChannel(
      { ...resolvePaths({ REEVE_HOME: dirname(socket) }), socket },
      true,
    );
    channels.push(channel);
    const connection = new ApiConnection(channel, environment);
    await connection.call('hello', { version: '0' });
    return connection;
  }

  return {
    socket,
    channels,
    connect,
    /** Replaces the one item of a session's transcript. */
    write(session: string, text: string) {
      texts.set(session, text);
      subscriptions.transcriptChanged(
        { session, subagent: null },
        { type: 'item', item: said(session, 1, text) },
      );
    },
    async attach(dial = () => connect()) {
      const source = new LiveSource({ ...localRoute({}), dial });
      onTestFinished(() => source.close());
      await source.ready();
      return source;
    },
  };
}
