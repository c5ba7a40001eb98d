/** Each tree has ten ports of its own, from `REEVE_PORT` on, so that their servers can run side by side. */
import { createHash } from 'node:crypto';
import { createServer } from 'node:net';
import type { LiveSession } from '../runtime/live-session.ts';

const BLOCK = 10;
/** Both are below the ports that systems hand out by themselves. */
const FOR_SESSIONS = { first: 20_000, blocks: 1000 };
const FOR_TRIALS = { first: 30_000, blocks: 270 };

/** Records a block that no other worktree has, and in which nothing listens. */
export async function assignPorts(live: LiveSession, path: string): Promise<void> {
  const isAssigned = (port: number) =>
    live.services.sessions().some(({ worktree }) => worktree?.port === port);
  for (const port of blocksFor(path, FOR_SESSIONS)) {
    // Asked after the wait, as another session may take it meanwhile.
    if (!(await isQuiet(port)) || isAssigned(port)) continue;
    live.apply((step) => {
      const { worktree } = step.session;
      if (worktree) step.update({ worktree: { port, ...worktree } });
    });
    return;
  }
  throw new Error('No block of ports is free. Remove some sessions that have worktrees.');
}

/** For a tree in which landings are tested. No session's worktree has these. */
export function trialPort(path: string): number {
  return blocksFor(path, FOR_TRIALS)[0] ?? FOR_TRIALS.first;
}

/** Each path begins at a place of its own, since another home or user may have worktrees on this machine. */
function blocksFor(path: string, { first, blocks }: typeof FOR_SESSIONS): number[] {
  const start = createHash('sha256').update(path).digest().readUInt32BE();
  return Array.from({ length: blocks }, (_, index) => first + ((start + index) % blocks) * BLOCK);
}

async function isQuiet(first: number): Promise<boolean> {
  const used = await Promise.all(Array.from({ length: BLOCK }, (_, index) => isInUse(first + index)));
  return !used.includes(true);
}

function isInUse(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', (error: NodeJS.ErrnoException) => resolve(error.code === 'EADDRINUSE'));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(false)));
  });
}
