/**
 * A process keeps its `SSH_AUTH_SOCK` for life, and a forwarded one dies with its login. So a session gets a socket of
 * Reeve's instead, and each connection to that goes to the session's own SSH agent, or else to the newest that answers.
 */
import { once } from 'node:events';
import { existsSync, rmSync, statSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { execa } from 'execa';
import { type Environment, findExecutable } from '../../system/environment.ts';
import { isInside } from '../../system/real-path.ts';

/** `SSH_AGENTC_REQUEST_IDENTITIES`, which needs no confirmation and changes nothing. */
const LIST_KEYS = Buffer.from([0, 0, 0, 1, 11]);
const ANSWER_MS = 2000;

export class SshAgentRelays {
  private readonly relays = new Map<string, { server: Server; own: string | undefined }>();

  constructor(
    private readonly sockets: string,
    private readonly logins: () => Environment[],
  ) {}

  /** The same path under every supervisor. `own` is unknown if it was lost with an earlier one. */
  socketFor(id: string, own: string | undefined): string {
    const path = join(this.sockets, `ssh-${id}.sock`);
    const relay = this.relays.get(path) ?? { server: this.listen(path), own };
    this.relays.set(path, { ...relay, own: relay.own ?? own });
    return path;
  }

  /** Wherever a socket has been deleted. */
  listenAgain(): void {
    for (const [path, { server, own }] of this.relays) {
      if (existsSync(path)) continue;
      // First, since closing deletes whatever is at the path.
      server.close();
      this.relays.set(path, { server: this.listen(path), own });
    }
  }

  close(): void {
    for (const { server } of this.relays.values()) server.close();
  }

  private listen(path: string): Server {
    rmSync(path, { force: true });
    const server = createServer(
      { allowHalfOpen: true },
      (client) => void this.pass(client, this.relays.get(path)?.own),
    );
    // The next process that is started tries again.
    server.on('error', () => this.relays.delete(path));
    return server.listen(path).unref();
  }

  private async pass(client: Socket, own: string | undefined): Promise<void> {
    client.on('error', () => {});
    const target = await this.choose(own);
    if (target) pipeline(client, connect(target), client, () => {});
    else client.destroy();
  }

  private async choose(own: string | undefined): Promise<string | undefined> {
    if (own && this.madeAt(own) !== null && (await answers(own))) return own;
    const logins = this.logins();
    const named = [
      ...logins.map(({ SSH_AUTH_SOCK }) => SSH_AUTH_SOCK),
      ...(await Promise.all(logins.map(socketInTmux))),
    ];
    const others = [...new Set(named)]
      .flatMap((path) => (path && path !== own ? { path, madeAt: this.madeAt(path) } : []))
      .flatMap(({ path, madeAt }) => (madeAt === null ? [] : { path, madeAt }))
      .sort((a, b) => b.madeAt - a.madeAt);
    for (const { path } of others) if (await answers(path)) return path;
    // It may only be slow.
    return own && this.madeAt(own) !== null ? own : undefined;
  }

  /** Null unless it is a socket of the person's: anyone can take a dead one's place in /tmp. */
  private madeAt(path: string): number | null {
    try {
      const stats = statSync(path);
      const isTheirs = stats.isSocket() && stats.uid === process.getuid?.() && !isInside(path, this.sockets);
      return isTheirs ? stats.mtimeMs : null;
    } catch {
      return null;
    }
  }
}

/** After a dropped link, sshd goes on accepting connections that nobody will answer. */
async function answers(path: string): Promise<boolean> {
  const socket = connect(path).on('error', () => {});
  socket.write(LIST_KEYS);
  const signal = AbortSignal.timeout(ANSWER_MS);
  try {
    await once(socket, 'readable', { signal });
    return socket.read() !== null;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** Someone who comes back to a dashboard in tmux starts no new client, but tmux has noted their login's socket. */
async function socketInTmux(login: Environment): Promise<string | undefined> {
  const [, server, session] = /^(.+),\d+,(\d+)$/.exec(login.TMUX ?? '') ?? [];
  const tmux = findExecutable('tmux', login);
  if (!server || !tmux) return undefined;
  const args = ['-S', server, 'show-environment', '-t', `$${session}`, 'SSH_AUTH_SOCK'];
  const { stdout } = await execa(tmux, args, {
    env: {},
    extendEnv: false,
    timeout: ANSWER_MS,
    reject: false,
  });
  return /^SSH_AUTH_SOCK=(.+)$/.exec(stdout)?.[1];
}
