/**
 * One `opencode serve` of version 2 carries all sessions that share an executable, a project's variables and a
 * set-up. It is never the person's own background service, which has their variables and none of Reeve's rules.
 */
import { z } from 'zod';
import { projectVariables, serverVariables } from '../../../system/session-variables.ts';
import type { AgentHost } from '../../contract.ts';
import { type Seat, type Share, SharedServers, serverKey } from '../../shared-server.ts';
import { parseAnswer } from '../api.ts';
import { blamingVersion, refuseWrongVersion } from '../installation.ts';
import { addressOf, type Keep, serving } from '../launch.ts';
import { Health } from '../protocol.ts';
import { blamingConfig, OPENCODE, type ServerRequirements } from '../servers.ts';
import { Api } from './api.ts';
import { Active, Persona } from './protocol.ts';
import { OWN_CODE, type Setup, setupFor } from './setup.ts';

/** Its name keeps the two versions' seats apart. */
const KIND = 'opencode2';

export interface Lease extends Share<Api> {
  version: string;
  personas: Persona[];
  setup: Setup;
  /** The session was on this server when the last supervisor crashed. */
  isLeft: boolean;
}

export class Servers {
  private readonly shared: SharedServers;

  constructor(private readonly host: AgentHost) {
    this.shared = new SharedServers(host, OPENCODE, OWN_CODE, KIND);
  }

  holds(session: string): boolean {
    return this.shared.seatLeftBy(session) !== null;
  }

  async connect(need: ServerRequirements): Promise<Lease> {
    const { executable, environment, session, profileChanged } = need;
    const setup = await setupFor(need, this.host);
    const left = session && this.shared.seatLeftBy(session);
    if (left) {
      const lease = { ...(await this.lease(left, need, setup)), isLeft: true };
      if (!profileChanged || (await hasWork(lease))) return lease;
      await lease.release();
    }
    const key = serverKey(KIND, [executable, projectVariables(environment), setup.identity, OWN_CODE]);
    return blamingVersion(this.lease({ key, isOutdated: false }, need, setup), need);
  }

  /** For a look around, with no session. */
  async borrow<T>(need: ServerRequirements, use: (lease: Lease) => Promise<T>): Promise<T> {
    const lease = await this.connect(need);
    return use(lease).finally(lease.release);
  }

  private async lease(seat: Seat, need: ServerRequirements, setup: Setup): Promise<Lease> {
    const { host } = this;
    const variables = (keep: Keep, password: string) => ({
      ...serverVariables(need.environment),
      ...setup.variables(keep),
      OPENCODE_PASSWORD: password,
      // Version 1 would otherwise listen without one, if a version manager's shim led to that.
      OPENCODE_SERVER_PASSWORD: password,
    });
    const share = await this.shared.connect(
      seat,
      {
        ...serving(seat.key, need.executable, host, variables),
        async reach(process) {
          const address = addressOf(process, host);
          return address && new Api(address, need.cwd, host.clock);
        },
      },
      need.session,
    );
    try {
      const { version } = parseAnswer(Health, await share.client.call('GET', '/info'));
      refuseWrongVersion(version);
      const personas = await share.client.read(z.array(Persona), '/agent');
      return { ...share, version, personas, setup, isLeft: false };
    } catch (error) {
      await share.release();
      throw blamingConfig(error);
    }
  }
}

async function hasWork({ client, release }: Lease): Promise<boolean> {
  const active = await client.read(Active, '/session/active').catch(async (error) => {
    await release();
    throw error;
  });
  return Object.keys(active).length > 0;
}
