import { randomUUID } from 'node:crypto';
import type { AgentReport } from '../../model/agent.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { findExecutable } from '../../system/environment.ts';
import type { Launch } from '../../system/processes.ts';
import type { AcpDefinition, Agent, AgentHost, Installation } from '../contract.ts';
import { PROVIDER_LOGINS } from '../failure-words.ts';
import { ownProcess } from '../left-variables.ts';
import { billingOf } from './billing.ts';
import { knownModels } from './known-models.ts';
import { openConversation } from './opening.ts';
import { Peer } from './peer.ts';
import { carrySettings } from './settings-files.ts';
import { refuseIfUntrusted, untrustedSettings } from './trust.ts';

const CAVEATS = [
  'A missing login shows only in its first session.',
  'It starts only in repositories whose settings you trust, and those can stop it from asking.',
  'An MCP server of its own that fails is shown only if it says so.',
];
const MAY_NOT_ASK =
  'It runs only with full access, unless config.toml vouches with `asks = true` that it asks.';

export function createAcp(name: string, definition: AcpDefinition, host: AgentHost): Agent {
  const [program = '', ...args] = definition.command;

  function locate({ environment, executable = program }: Installation): string {
    const found = findExecutable(executable, { ...environment, ...definition.env });
    if (found) return found;
    const advice = `Install it, or correct the command under [agents.${name}] in config.toml.`;
    throw new Problem('failed', `${name} needs \`${executable}\`, which cannot be found. ${advice}`);
  }

  function launchFor(installation: Installation): Launch {
    const environment = { ...installation.environment, ...definition.env };
    // `opencode acp` also listens on loopback, and without a password lets any user of the machine in.
    environment.OPENCODE_SERVER_PASSWORD ||= randomUUID();
    return { executable: locate(installation), args, environment };
  }

  /** Only shakes hands: a session would stay behind in the agent's history. */
  async function inspect(installation: Installation): Promise<AgentReport> {
    const caveats = definition.asks ? CAVEATS : [...CAVEATS, MAY_NOT_ASK];
    const found = { name, caveats, version: null, models: [] };
    let launch: Launch | undefined;
    try {
      launch = launchFor(installation);
      const peer = await Peer.start(name, `acp-check-${randomUUID()}`, launch, host);
      const { agentInfo, billing } = await peer
        .greet()
        .then(async (greeting) => ({ ...greeting, billing: await billingOf(peer, greeting) }))
        .finally(() => peer.discard());
      const [version, models] = [agentInfo?.version ?? null, knownModels(host, name, launch).read()];
      return {
        ...found,
        executable: launch.executable,
        version,
        models,
        billing,
        status: 'ready',
        advice: null,
      };
    } catch (error) {
      const [executable, advice] = [launch?.executable ?? null, describeError(error)];
      return { ...found, executable, status: launch ? 'broken' : 'missing', advice };
    }
  }

  return {
    name,
    capabilities: {
      enforcement: definition.asks ? 'asking' : 'none',
      steer: false,
      compact: false,
      rewind: false,
      plan: true,
      nativeReview: false,
      questions: false,
      subagents: false,
      images: true,
      cost: true,
      denialReason: false,
      denialTakesOthers: false,
      survivesCrash: false,
    },
    proofOfDelivery: 'The model begins to answer, or the turn ends normally',
    options: ['executable', 'model', 'effort', 'instructions', 'mcp'],
    homeVariables: ['HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME'],
    environmentForHome() {
      const advice = `Set its own variable for that in \`env\` under [agents.${name}].`;
      throw new Problem('usage', `Reeve does not know where ${name} keeps its account. ${advice}`);
    },
    loginVariables: PROVIDER_LOGINS,
    locate,
    inspect,
    untrustedSettings: (cwd, environment) => untrustedSettings(name, cwd, environment),
    variablesLeftBy: ({ id }, byProcess) =>
      ownProcess(`acp-${id}`, byProcess, ['OPENCODE_SERVER_PASSWORD', ...Object.keys(definition.env)]),
    async open(options, emit) {
      refuseIfUntrusted(name, options);
      await carrySettings(name, options);
      const { environment, profile, cwd, session } = options;
      const launch = { ...launchFor({ environment, executable: profile.executable }), cwd };
      const peer = await Peer.start(name, `acp-${session}`, launch, host);
      options.onProcess?.(peer.owned);
      try {
        const conversation = await openConversation(
          peer,
          { ...options, environment: launch.environment },
          emit,
          host.clock,
        );
        knownModels(host, name, launch).write(conversation.choices.models);
        return conversation;
      } catch (error) {
        await peer.close();
        throw error;
      }
    },
  };
}
