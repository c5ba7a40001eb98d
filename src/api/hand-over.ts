/**
 * What passes from one supervisor to the next, in memory only. The client that restarts offers it on a socket, so it
 * reaches the next one whoever starts that: this client, another, or the system's service manager.
 */
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import type { Paths } from '../config/paths.ts';
import { parseJson } from '../system/json.ts';

/** These only bound the wait for a client that is frozen. */
const WAIT_MS = { toFetch: 5000, forRestart: 60_000 };

const Variables = z.record(z.string(), z.string());

export const HandOver = z.object({
  /** The supervisor's own variables, which the next is started with. */
  own: Variables,
  /** Of the sessions' variables. The store's fingerprints say whose each is. */
  values: z.array(z.string()),
  logins: z.array(Variables),
  /** Only from version 0.1.0, which kept no fingerprints: the variables of its agents' processes, by their keys. */
  processes: z.record(z.string(), Variables),
});
export type HandOver = z.infer<typeof HandOver>;

export interface Offer {
  give(handOver: HandOver): void;
  close(): void;
}

/** Null if another restart is under way. Until it is closed, no client starts a supervisor. */
export async function openOffer(paths: Paths): Promise<Offer | null> {
  let offered = '';
  const visitors = new Set<Socket>();
  const server = createServer((socket) => {
    visitors.add(socket);
    socket.on('error', () => {}).once('data', () => socket.end(offered));
  });
  const listen = () => once(server.listen(paths.handOverSocket), 'listening');
  // Listening comes first, as only one can: restarts that wait for the same turn get here at the same moment.
  try {
    await listen();
  } catch {
    if (await untilRestarted(paths)) return null;
    rmSync(paths.handOverSocket, { force: true });
    await listen();
  }
  return {
    give(handOver) {
      offered = JSON.stringify(handOver);
    },
    close() {
      server.close();
      for (const socket of visitors) socket.destroy();
    },
  };
}

/** Undefined unless a restart is under way. */
export async function fetchHandOver(paths: Paths): Promise<HandOver | undefined> {
  const socket = visit(paths, WAIT_MS.toFetch);
  socket.write('\n');
  return HandOver.safeParse(parseJson(await text(socket).catch(() => ''))).data;
}

/** Resolves with whether there was a restart to wait for. */
export function untilRestarted(paths: Paths): Promise<boolean> {
  let wasUnderWay = false;
  const socket = visit(paths, WAIT_MS.forRestart).on('connect', () => {
    wasUnderWay = true;
  });
  return new Promise((resolve) => socket.on('close', () => resolve(wasUnderWay)));
}

function visit({ handOverSocket }: Paths, limitMs: number): Socket {
  const socket = connect(handOverSocket).on('error', () => {});
  return socket.setTimeout(limitMs, () => socket.destroy());
}
