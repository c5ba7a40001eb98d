/**
 * One `codex app-server` carries all sessions that share an executable, an account and a PATH. Each
 * session has a connection of its own to it.
 */

import { join } from 'node:path';
import { describeError, Problem } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import { isNobodyListening } from '../../system/socket-errors.ts';
import type { AgentHost } from '../contract.ts';
import type { Program } from '../installation.ts';
import { SharedServers, serverKey } from '../shared-server.ts';
import { Rpc } from './rpc.ts';

const INSTALL = 'npm install -g @openai/codex';

export const CODEX: Program = {
  title: 'Codex',
  command: 'codex',
  oldest: '0.143.0',
  install: INSTALL,
  upgrade: INSTALL,
};

export interface Lease {
  rpc: Rpc;
  /** Differs for each run of a server. Request ids start over with each. */
  run: string;
  /** Closes the connection, and resolves with whether that ended the server. */
  release(): Promise<boolean>;
}

export class Servers {
  private readonly shared: SharedServers;

  constructor(private readonly host: AgentHost) {
    this.shared = new SharedServers(host, CODEX);
  }

  /** `beforeStart` runs only if a new process is needed. */
  async connect(
    executable: string,
    environment: Environment,
    beforeStart: () => Promise<unknown>,
  ): Promise<Lease> {
    const key = serverKey('codex', [
      executable,
      environment.CODEX_HOME ?? environment.HOME,
      environment.PATH,
    ]);
    const socket = join(this.host.sockets, `${key}.sock`);
    const share = await this.shared.connect(key, {
      async prepare() {
        await beforeStart();
        return { executable, args: ['app-server', '--listen', `unix://${socket}`], environment };
      },
      reach: () => this.reach(socket),
    });
    return {
      rpc: share.client,
      run: share.process.mark,
      release() {
        share.client.close();
        return share.release();
      },
    };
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
