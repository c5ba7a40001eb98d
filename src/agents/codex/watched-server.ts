/** An app-server of the person's own, to which Reeve is one more client. */

import { statSync } from 'node:fs';
import { describeError } from '../../model/problem.ts';
import { type Cancel, type Clock, sleep } from '../../system/clock.ts';
import { type Agent, Refusal } from '../contract.ts';
import { HOW_TO_LISTEN, noAnswerOn, ownSocket } from './own-socket.ts';
import { type Incoming, Rpc } from './rpc.ts';
import type { Lease } from './servers.ts';
import { isOfThePerson, loadedThreads, readSummary, toConversation } from './stored.ts';

const RETRY_MS = 2000;
const FIRST_MESSAGE_TRIES = 40;
const STATUS_CHANGED = 'thread/status/changed';

type Watch = Parameters<NonNullable<Agent['watchServer']>>;

export async function visitServer(socket: string, clock: Clock, wanted: string[] = []): Promise<Lease> {
  const path = ownSocket(socket);
  const { ino, mtimeMs } = statSync(path);
  const rpc = await Rpc.open(path, clock, wanted).catch((error) => {
    throw noAnswerOn(socket, error);
  });
  return {
    rpc,
    // Each run of a server makes its socket anew.
    run: `${ino}-${mtimeMs}`,
    retire() {},
    async release() {
      rpc.close();
      return false;
    },
  };
}

/** It subscribes to no thread, so it keeps none loaded, and it answers no request. */
export function watchServer(clock: Clock, ...[socket, onFound, onTrouble]: Watch): Cancel {
  let isCancelled = false;
  let cancelStep: Cancel = () => {};

  async function look(rpc: Rpc, threadId: string): Promise<void> {
    for (let tries = 0; tries < FIRST_MESSAGE_TRIES && !isCancelled; tries++) {
      const thread = await readSummary(rpc, threadId).catch((error) => {
        // Its file may be half written.
        if (!(error instanceof Refusal)) throw error;
      });
      // Codex subscribes every client to each new sub-agent.
      if (thread?.parentThreadId) await rpc.call('thread/unsubscribe', { threadId });
      if (thread && (!isOfThePerson(thread) || thread.status.type === 'notLoaded')) return;
      // A thread cannot be joined until its first message is stored, just after it has become active.
      if (thread?.preview) return isCancelled ? undefined : onFound(toConversation(thread), rpc.home);
      if (thread && thread.status.type !== 'active') return;
      await sleep(clock, 50);
    }
  }

  async function follow(): Promise<never> {
    const { rpc } = await visitServer(socket, clock, [STATUS_CHANGED]);
    return new Promise<never>((_, reject) => {
      const lose = () => reject(new Error(`The server on ${socket} has gone away. ${HOW_TO_LISTEN}`));
      if (isCancelled) return lose();
      cancelStep = lose;
      rpc.listener = {
        onIncoming({ method, params: { threadId } }: Incoming) {
          if (method === STATUS_CHANGED && threadId) look(rpc, threadId).catch(reject);
        },
        onUnreadable() {},
        onLost: lose,
      };
      loadedThreads(rpc)
        .then(async (loaded) => {
          if (!isCancelled) onTrouble(null);
          for (const threadId of loaded) await look(rpc, threadId);
        })
        .catch(reject);
    }).finally(() => rpc.close());
  }

  function keepFollowing(): void {
    follow().catch((error) => {
      if (isCancelled) return;
      onTrouble(describeError(error));
      cancelStep = clock.after(RETRY_MS, keepFollowing);
    });
  }

  keepFollowing();
  return () => {
    isCancelled = true;
    cancelStep();
  };
}
