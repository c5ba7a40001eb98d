import { Problem } from '../../model/problem.ts';
import { modeFrom } from '../../model/session.ts';
import { inSandbox } from '../../sandbox/confinement.ts';
import { refuseWithoutSandbox } from '../../sandbox/probe.ts';
import type { Versioned } from '../by-version.ts';
import type { Agent, AgentHost } from '../contract.ts';
import { PROVIDER_LOGINS } from '../failure-words.ts';
import { serversOfHome } from '../left-variables.ts';
import { mapValues } from '../map-values.ts';
import { Conversation } from './conversation.ts';
import { openCodeHistory } from './history.ts';
import { Inspector, LOGGED_OUT, locate, lookAround, withCurrentServer } from './installation.ts';
import { legacyVariables } from './legacy-servers.ts';
import { ownMcpServers } from './mcp.ts';
import { listModels } from './models.ts';
import { ownSettings } from './own-settings.ts';
import { HOME_VARIABLES, Servers } from './servers.ts';
import { settingsPaths } from './settings-paths.ts';
import { refuseIfPluginsWouldRun, untrustedSettings } from './trust.ts';

export function createVersion1(host: AgentHost): Versioned {
  const servers = new Servers(host);
  const inspector = new Inspector((need) => lookAround(servers, need), host);
  const agent: Agent = {
    name: 'opencode',
    capabilities: {
      enforcement: 'asking',
      optionalSandbox: true,
      steer: true,
      compact: true,
      rewind: true,
      plan: true,
      nativeReview: false,
      questions: true,
      subagents: true,
      images: true,
      cost: true,
      denialReason: true,
      denialTakesOthers: true,
      survivesCrash: true,
      backgroundSurvivesCrash: true,
      mcpFailures: true,
    },
    proofOfDelivery: 'A call of the model names the message, or a later one, as its parent',
    options: [
      'executable',
      'home',
      'model',
      'effort',
      'instructions',
      'mcp',
      'forbidTools',
      'primaryAgent',
      'compactTokens',
    ],
    homeVariables: HOME_VARIABLES,
    // The login and the history are in its `opencode` folder.
    environmentForHome: (home) => ({ XDG_DATA_HOME: home }),
    loginVariables: PROVIDER_LOGINS,
    locate,
    ownSettings: async ({ environment }, cwd) => ownSettings(cwd, environment),
    mcpServers: async ({ environment }) => ownMcpServers(environment),
    inspect: (installation) => inspector.inspect(installation),
    inSandbox,
    // Its stand-in holds unless a Claude Code in the same repository deletes it.
    exposesCommondir: 'from-main-checkout',
    untrustedSettings,
    settingsPaths,
    variablesLeftBy: (session, byProcess) =>
      mapValues(serversOfHome('opencode', HOME_VARIABLES, session, byProcess), legacyVariables),
    history: openCodeHistory(servers, host),
    async open(options, emit) {
      if (!options.trusted && !options.mayLoadIfUnavoidable)
        refuseIfPluginsWouldRun(options.cwd, options.environment);
      if (modeFrom(options.settings, '').sandboxed) await refuseWithoutSandbox(options.environment);
      const installation = { environment: options.environment, executable: options.profile.executable };
      const connecting = servers.connect({ ...options, executable: locate(installation) });
      return withCurrentServer(connecting, installation, async (lease) => {
        options.onProcess?.(lease.process);
        const models = await listModels(lease);
        if (models.length === 0) throw new Problem('failed', LOGGED_OUT);
        return Conversation.open(lease, models, options, emit, host);
      });
    },
  };
  return { major: 1, agent, holds: (session) => servers.holds(session) };
}
