/**
 * One `codex app-server` carries all sessions that share an executable, an account and a PATH. It
 * outlives a crash of the supervisor. Each session has a connection of its own to it.
 */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { describeError, Problem } from '../../model/problem.ts';
import { sleep } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';
import { isRunning } from '../../system/process-table.ts';
import { type OwnedProcess, outputOf } from '../../system/processes.ts';
import { isNobodyListening } from '../../system/socket-errors.ts';
import type { AgentHost } from '../contract.ts';
import { lastLine } from '../version.ts';
import { Rpc } from './rpc.ts';

const START_WAIT_MS = 30_000;

export interface Lease {
  rpc: Rpc;
  /** Differs for each run of a server. Request ids start over with each. */
  run: string;
  /**
   * Closes the connection, and resolves with whether that ended the server. It ends with its last
   * connection, since it would go on with the login and the environment that it started with.
   */
  release(): Promise<boolean>;
}

export class Servers {
  private readonly servers = new Map<string, Server>();

  constructor(private readonly host: AgentHost) {}

  /** `beforeStart` runs only if a new process is needed. */
  connect(executable: string, environment: Environment, beforeStart: () => Promise<unknown>): Promise<Lease> {
    const identity = JSON.stringify([
      executable,
      environment.CODEX_HOME ?? environment.HOME,
      environment.PATH,
    ]);
    const key = `codex-${createHash('sha256').update(identity).digest('hex').slice(0, 10)}`;
    const server = this.servers.get(key) ?? new Server(key, this.host);
    this.servers.set(key, server);
    return server.connect({ executable, environment, beforeStart });
  }
}

interface Start {
  executable: string;
  environment: Environment;
  beforeStart(): Promise<unknown>;
}

class Server {
  private readonly socket: string;
  private readonly leases = new Set<Lease>();
  /** Starting and ending take turns. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly key: string,
    private readonly host: AgentHost,
  ) {
    this.socket = join(host.sockets, `${key}.sock`);
  }

  connect(start: Start): Promise<Lease> {
    return this.inTurn(async () => {
      const { rpc, process } = (await this.join()) ?? (await this.start(start));
      const lease = { rpc, run: process.mark, release: () => this.release(lease) };
      this.leases.add(lease);
      return lease;
    });
  }

  private release(lease: Lease): Promise<boolean> {
    lease.rpc.close();
    this.leases.delete(lease);
    return this.inTurn(async () => {
      if (this.leases.size > 0) return false;
      await this.host.processes.end(this.key);
      return true;
    });
  }

  private async join(): Promise<{ rpc: Rpc; process: OwnedProcess } | null> {
    const process = this.host.processes.adopt(this.key);
    const rpc = process && (await this.tryConnect());
    return process && rpc ? { rpc, process } : null;
  }

  private async start({
    executable,
    environment,
    beforeStart,
  }: Start): Promise<{ rpc: Rpc; process: OwnedProcess }> {
    const { processes, clock } = this.host;
    await beforeStart();
    const args = ['app-server', '--listen', `unix://${this.socket}`];
    const process = await processes.start(this.key, { executable, args, environment });
    const deadline = clock.now() + START_WAIT_MS;
    while (isRunning(process) && clock.now() < deadline) {
      const rpc = await this.tryConnect();
      if (rpc) return { rpc, process };
      await sleep(clock, 20);
    }
    const said = lastLine(outputOf(process));
    await processes.end(this.key);
    throw new Problem(
      'failed',
      `Codex did not start${said ? ` (${said})` : ''}. Run \`codex\` by itself to see why.`,
    );
  }

  private tryConnect(): Promise<Rpc | null> {
    return Rpc.open(this.socket, this.host.clock).catch((error) => {
      if (isNobodyListening(error)) return null;
      throw new Problem(
        'failed',
        `Codex does not answer (${describeError(error)}). Try again, or run \`reeve daemon stop\`.`,
      );
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }
}
