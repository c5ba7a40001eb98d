import { Problem } from '../../model/problem.ts';
import type { Agent, AgentHost, Installation } from '../contract.ts';
import { readVersion, versionFault } from '../installation.ts';
import { Conversation } from './conversation.ts';
import { codexHistory } from './history.ts';
import { inspect, isLoggedIn, LOGGED_OUT, locate } from './installation.ts';
import { inSandbox } from './sandbox.ts';
import { CODEX, type Lease, Servers } from './servers.ts';
import { visitServer, watchServer } from './watched-server.ts';

export function createCodex(host: AgentHost): Agent {
  const servers = new Servers(host);

  async function connect(installation: Installation): Promise<Lease> {
    const executable = locate(installation);
    const { environment } = installation;
    return servers.connect(executable, environment, async () => {
      const fault = versionFault(CODEX, await readVersion(executable, environment));
      if (fault) throw new Problem('failed', fault);
    });
  }

  return {
    name: 'codex',
    capabilities: {
      enforcement: 'sandbox',
      steer: true,
      compact: true,
      plan: true,
      nativeReview: true,
      questions: true,
      subagents: true,
      images: true,
      cost: false,
      denialReason: false,
      denialTakesOthers: false,
      survivesCrash: true,
    },
    proofOfDelivery: 'Its echo of the message',
    options: [
      'executable',
      'home',
      'model',
      'effort',
      'instructions',
      'mcp',
      'forbidTools',
      'contextWindow',
      'tier',
    ],
    homeVariables: ['CODEX_HOME', 'HOME'],
    environmentForHome: (home) => ({ CODEX_HOME: home }),
    locate,
    inspect: (installation) => inspect(servers, installation),
    inSandbox: (launch, mode, installation) => inSandbox(locate(installation), launch, mode),
    history: codexHistory(host, locate, connect),
    watchServer: (...watch) => watchServer(host.clock, ...watch),
    async open(options, emit) {
      const { environment, profile, elsewhere } = options;
      const lease =
        elsewhere?.how === 'server'
          ? await visitServer(elsewhere.socket, host.clock)
          : await connect({ environment, executable: profile.executable });
      try {
        if (!elsewhere && !(await isLoggedIn(lease.rpc))) throw new Problem('failed', LOGGED_OUT);
        return await Conversation.open(lease, options, emit, host);
      } catch (error) {
        await lease.release();
        throw error;
      }
    },
  };
}
