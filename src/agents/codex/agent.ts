import { join } from 'node:path';
import { type Environment, omit } from '../../system/environment.ts';
import type { Agent, AgentHost, Installation } from '../contract.ts';
import { serversOfHome } from '../left-variables.ts';
import { mapValues } from '../map-values.ts';
import { codexHome, ownMcpServers } from './config/home.ts';
import { ownSettings } from './config/own-settings.ts';
import { settingsPaths } from './config/settings-paths.ts';
import { untrustedSettings } from './config/trust.ts';
import { codexHistory } from './history.ts';
import { inspect, locate } from './installation.ts';
import { openConversation } from './open.ts';
import { inSandbox } from './sandbox.ts';
import { Servers } from './servers.ts';
import { visitServer, watchServer } from './watched-server.ts';

const HOME_VARIABLES = ['CODEX_HOME', 'HOME'];

/** npm's launcher adds them, and may then turn into the server. */
function withoutLauncherMarks(variables: Environment): Environment {
  return omit(
    variables,
    Object.keys(variables).filter((name) => name.startsWith('CODEX_MANAGED_')),
  );
}

export function createCodex(host: AgentHost): Agent {
  const servers = new Servers(host);

  const connect = async (installation: Installation) =>
    servers.connect(locate(installation), installation.environment);

  return {
    name: 'codex',
    capabilities: {
      enforcement: 'sandbox',
      autoApprovals: true,
      steer: true,
      compact: true,
      rewind: true,
      plan: true,
      nativeReview: true,
      questions: true,
      subagents: true,
      images: true,
      cost: false,
      structuredOutput: 'per-message',
      denialReason: false,
      denialTakesOthers: false,
      survivesCrash: true,
      mcpFailures: true,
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
      'compactTokens',
      'config',
      'tier',
    ],
    homeVariables: HOME_VARIABLES,
    environmentForHome: (home) => ({ CODEX_HOME: home }),
    // A provider of the person's own may name any variable for its key.
    loginVariables: /^OPENAI_|^CODEX_ACCESS_TOKEN$|^AWS_BEARER_TOKEN_BEDROCK$|_KEY$/,
    locate,
    ownSettings: async ({ environment }, cwd) => ownSettings(cwd, environment),
    mcpServers: async ({ environment }) => ownMcpServers(environment),
    untrustedSettings,
    settingsPaths,
    inspect: (installation) => inspect(servers, installation),
    inSandbox: (launch, mode, installation) => inSandbox(locate(installation), launch, mode),
    variablesLeftBy: (session, byProcess) =>
      mapValues(serversOfHome('codex', HOME_VARIABLES, session, byProcess), withoutLauncherMarks),
    history: codexHistory(host, locate, connect),
    watchServer: (...watch) => watchServer(host.clock, ...watch),
    backgroundSocket: (environment) =>
      join(codexHome(environment), 'app-server-control', 'app-server-control.sock'),
    async open(options, emit) {
      const { environment, profile, elsewhere } = options;
      const lease =
        elsewhere?.how === 'server'
          ? await visitServer(elsewhere.socket, host.clock)
          : await servers.connectSession(locate({ environment, executable: profile.executable }), options);
      try {
        return await openConversation(lease, options, emit, host);
      } catch (error) {
        await lease.release();
        throw error;
      }
    },
  };
}
