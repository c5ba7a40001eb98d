/**
 * One `codex app-server` carries all sessions that share an executable, a login and a project's
 * variables. Each session has a connection of its own to it.
 */

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeError, Problem } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import type { OwnedProcess } from '../../system/processes.ts';
import { projectVariables, serverVariables } from '../../system/session-variables.ts';
import { isNobodyListening } from '../../system/socket-errors.ts';
import type { AgentHost, OpenOptions } from '../contract.ts';
import type { Stored } from '../history.ts';
import { type Program, readVersion, versionFault } from '../installation.ts';
import { type Seat, SharedServers, serverKey } from '../shared-server.ts';
import { loginIdentity } from './config/home.ts';
import { GATE_SCRIPTS } from './gate-calls.ts';
import { Rpc } from './rpc.ts';
import { subagentsOf } from './stored.ts';
import { ownServerOf, untilUnloaded, writerOf } from './writer.ts';

const INSTALL = 'npm install -g @openai/codex';

export const CODEX: Program = {
  title: 'Codex',
  command: 'codex',
  oldest: '0.143.0',
  tested: '0.177.3',
  install: INSTALL,
  upgrade: INSTALL,
};

export interface Lease {
  rpc: Rpc;
  /** Unless the server is the person's own. */
  process?: OwnedProcess;
  /** Differs for each run of a server. Request ids start over with each. */
  run: string;
  /** Another build has loaded the session's thread there, with other hooks or none. */
  isOutdated?: boolean;
  /** No further session goes there. After a refused login, a new one may be in a keyring, which only a new server would read. */
  retire(): void;
  /** Closes the connection, and resolves with whether that ended the server. */
  release(): Promise<boolean>;
}

export class Servers {
  private readonly shared: SharedServers;
  private readonly retired = new Set<string>();
  /** The servers that this supervisor has chosen, and not just taken over. */
  private readonly used = new Set<string>();
  private readonly leases = new Map<Lease, string>();

  constructor(private readonly host: AgentHost) {
    this.shared = new SharedServers(host, CODEX, GATE_SCRIPTS);
  }

  connect(executable: string, environment: Environment): Promise<Lease> {
    return this.lease(this.seatFor(executable, environment), executable, environment);
  }

  /** The server that a session's thread runs in, or may now be loaded in. */
  async connectSession(executable: string, options: OpenOptions): Promise<Lease> {
    const { session, agentSessionId, cwd, environment } = options;
    const stored = agentSessionId ? { agentSessionId, cwd, environment } : null;
    const seat =
      (stored && (await this.seatLeftBy(session, stored))) ?? this.seatFor(executable, environment);
    if (stored) await untilUnloaded(stored, this.host, seat.key);
    return this.lease(seat, executable, environment, session);
  }

  private seatFor(executable: string, environment: Environment): Seat {
    let key = serverKey('codex', [executable, projectVariables(environment), loginIdentity(environment)]);
    while (this.retired.has(key) || this.hasLostSocket(key)) key = serverKey('codex', [key]);
    return { key, isOutdated: false };
  }

  /** The server in which a crash of the supervisor has left the session's work. */
  private async seatLeftBy(session: string, stored: Stored): Promise<Seat | null> {
    const holder = ownServerOf(await writerOf(stored), this.host);
    const seat = this.shared.seatLeftBy(session);
    // Reeve 0.1 kept no record of who was on which server.
    if (!seat)
      return holder && !this.retired.has(holder) && !this.used.has(holder)
        ? { key: holder, isOutdated: true }
        : null;
    const [other] = [...this.leases].find(([, leased]) => leased === seat.key) ?? [];
    if (!other || holder === seat.key) return seat;
    // Other sessions have kept it up. With nothing of its own there, this one is free to take a new login.
    const subagents = await subagentsOf(other.rpc, stored.agentSessionId).catch(() => []);
    return subagents.some(({ status }) => status.type !== 'notLoaded') ? seat : null;
  }

  private async lease(
    seat: Seat,
    executable: string,
    environment: Environment,
    session?: string,
  ): Promise<Lease> {
    const { key, isOutdated } = seat;
    if (!isOutdated) this.used.add(key);
    // Codex refuses a path on which another still runs, such as one of a home that was deleted.
    let socket = join(this.host.sockets, `${key}_${process.pid.toString(36)}.sock`);
    const args = ['app-server', '--listen', `unix://${socket}`];
    const recipe = {
      async prepare() {
        const fault = versionFault(CODEX, await readVersion(executable, environment));
        if (fault) throw new Problem('failed', fault);
        return { executable, args, environment: serverVariables(environment) };
      },
      reach: (server: OwnedProcess) => {
        socket = socketOf(server);
        return this.reach(socket);
      },
      cleanUp: () => rmSync(socket, { force: true }),
    };
    const share = await this.shared.connect(seat, recipe, session);
    const lease: Lease = {
      rpc: share.client,
      process: share.process,
      run: share.process.mark,
      isOutdated,
      retire: () => this.retired.add(key),
      release: () => {
        this.leases.delete(lease);
        share.client.close();
        return share.release();
      },
    };
    this.leases.set(lease, key);
    return lease;
  }

  /** Its sessions are still connected, and replacing it would end their turns. */
  private hasLostSocket(key: string): boolean {
    return [...this.leases].some(
      ([{ process }, leased]) => leased === key && process && !existsSync(socketOf(process)),
    );
  }

  private reach(socket: string): Promise<Rpc | null> {
    return Rpc.open(socket, this.host.clock).catch((error) => {
      if (isNobodyListening(error)) return null;
      throw new Problem(
        'failed',
        `Codex does not answer (${describeError(error)}). Try again, or run \`reeve daemon stop\`.`,
      );
    });
  }
}

function socketOf({ args = [] }: OwnedProcess): string {
  return args.at(-1)?.replace('unix://', '') ?? '';
}
