import { randomUUID } from 'node:crypto';
import type { AgentReport } from '../../model/agent.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { ALL_SETTINGS } from '../../model/settings-names.ts';
import { findExecutable } from '../../system/environment.ts';
import type { Launch } from '../../system/processes.ts';
import type { AcpDefinition, Agent, AgentHost, Installation, OpenOptions } from '../contract.ts';
import { PROVIDER_LOGINS } from '../failure-words.ts';
import { ownProcess } from '../left-variables.ts';
import { billingOf } from './billing.ts';
import type { Dialect } from './dialect.ts';
import { howToLogIn } from './failures.ts';
import { knownModels } from './known-models.ts';
import type { Manner } from './manner.ts';
import { Peer } from './peer.ts';
import { CAPABILITIES, HOME_VARIABLES, OPTIONS, openInProcess, PROOF_OF_DELIVERY } from './process.ts';
import type { Greeting } from './protocol.ts';
import { settingsPaths } from './settings-paths.ts';
import { settingsWarnings, untrustedSettings } from './trust.ts';

const CAVEATS = [
  'A missing login shows only in its first session.',
  'It starts only in repositories whose settings you trust, and those can stop it from asking.',
  'An MCP server of its own that fails is shown only if it says so.',
];
const MAY_NOT_ASK =
  'It runs only with full access, unless config.toml names its asking `mode`, or vouches with `asks = true` that it asks.';

/** An agent that config.toml names. */
export function createAcp(
  name: string,
  definition: AcpDefinition,
  host: AgentHost,
  dialects: Dialect[],
): Agent {
  const [program = '', ...args] = definition.command;
  const ifBroken = `Check that the command under [agents.${name}] in config.toml starts an ACP agent.`;
  const known = { name, settings: ALL_SETTINGS, ifBroken, dialects };

  function locate({ environment, executable = program }: Installation): string {
    const found = findExecutable(executable, { ...environment, ...definition.env });
    if (found) return found;
    const advice = `Install it, or correct the command under [agents.${name}] in config.toml.`;
    throw new Problem('failed', `${name} needs \`${executable}\`, which cannot be found. ${advice}`);
  }

  function launchFor(installation: Installation): Launch {
    const environment = { ...installation.environment, ...definition.env };
    // OpenCode and Kilo also listen on loopback, and without a password let any user of the machine in.
    environment.OPENCODE_SERVER_PASSWORD ||= randomUUID();
    environment.KILO_SERVER_PASSWORD ||= randomUUID();
    return { executable: locate(installation), args, environment };
  }

  /** Only shakes hands: a session would stay behind in the agent's history. */
  async function inspect(installation: Installation): Promise<AgentReport> {
    const caveats = definition.asks ? CAVEATS : [...CAVEATS, MAY_NOT_ASK];
    const found = { name, caveats, version: null, models: [] };
    let launch: Launch | undefined;
    try {
      launch = launchFor(installation);
      const peer = await Peer.start(known, `acp-check-${randomUUID()}`, launch, host);
      const { agentInfo, billing } = await peer
        .greet()
        .then(async (greeting) => ({ ...greeting, billing: await billingOf(peer, greeting) }))
        .finally(() => peer.discard());
      const [version, models] = [
        agentInfo?.version ?? null,
        knownModels(host, name, launch.executable).read(),
      ];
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

  function mannerFor(greeting: Greeting, options: OpenOptions): Manner {
    const dialect = dialects.find(({ agentName }) => agentName?.test(greeting.agentInfo?.name ?? '')) ?? {};
    const askingMode = definition.mode ?? (definition.asks ? dialect.askingMode : undefined);
    const warnings = () => settingsWarnings(known, options);
    return { dialect, askingMode, warnings, howToLogIn: howToLogIn(name, greeting) };
  }

  return {
    name,
    capabilities: { ...CAPABILITIES, enforcement: definition.asks ? 'asking' : 'none' },
    proofOfDelivery: PROOF_OF_DELIVERY,
    options: OPTIONS,
    homeVariables: HOME_VARIABLES,
    environmentForHome() {
      const advice = `Set its own variable for that in \`env\` under [agents.${name}].`;
      throw new Problem('usage', `Reeve does not know where ${name} keeps its account. ${advice}`);
    },
    loginVariables: PROVIDER_LOGINS,
    locate,
    inspect,
    untrustedSettings: (cwd, environment) => untrustedSettings(known, cwd, environment),
    settingsPaths: (cwd, environment) => settingsPaths(cwd, { ...environment, ...definition.env }),
    variablesLeftBy: ({ id }, byProcess) =>
      ownProcess(`acp-${id}`, byProcess, ['OPENCODE_SERVER_PASSWORD', ...Object.keys(definition.env)]),
    open(options, emit) {
      const { environment, profile } = options;
      const launch = async () => launchFor({ environment, executable: profile.executable });
      const starter = { ...known, launch, mannerFor: (greeting: Greeting) => mannerFor(greeting, options) };
      return openInProcess(starter, host, options, emit);
    },
  };
}
