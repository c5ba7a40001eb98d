import { z } from 'zod';
import type { AgentReport } from '../../model/agent.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { findExecutable } from '../../system/environment.ts';
import type { Agent, AgentHost, Installation } from '../contract.ts';
import { isOlder, readVersion } from '../version.ts';
import { Conversation } from './conversation.ts';
import { HOW_TO_LOG_IN } from './failures.ts';
import { createHistory } from './history.ts';
import type { Rpc } from './rpc.ts';
import { inSandbox } from './sandbox.ts';
import { type Lease, Servers } from './servers.ts';
import { visitServer, watchServer } from './watched-server.ts';

const OLDEST = '0.143.0';
const INSTALL = '`npm install -g @openai/codex`';
const LOGGED_OUT = `Codex is not logged in. ${HOW_TO_LOG_IN}`;
const CAVEATS = ['With workspace access, Codex marks the directory as trusted in its own config.toml.'];

const Account = z.object({ account: z.unknown().optional(), requiresOpenaiAuth: z.boolean() });
const Models = z.object({
  data: z.array(
    z.object({
      model: z.string(),
      isDefault: z.boolean(),
      supportedReasoningEfforts: z.array(z.object({ reasoningEffort: z.string() })),
    }),
  ),
});

export function createCodex(host: AgentHost): Agent {
  const servers = new Servers(host);

  async function connect(installation: Installation): Promise<Lease> {
    const executable = locate(installation);
    const { environment } = installation;
    return servers.connect(executable, environment, async () => {
      const version = await readVersion(executable, environment);
      if (isOlder(version, OLDEST)) throw new Problem('failed', tooOld(version));
    });
  }

  async function inspect({ environment, executable: own }: Installation): Promise<AgentReport> {
    const executable = findExecutable(own ?? 'codex', environment);
    const found = { name: 'codex', executable, caveats: CAVEATS, models: [] };
    if (!executable) return { ...found, version: null, status: 'missing', advice: missing(own) };
    let version: string | null = null;
    try {
      version = await readVersion(executable, environment);
      if (isOlder(version, OLDEST)) return { ...found, version, status: 'too-old', advice: tooOld(version) };
      const { rpc, release } = await servers.connect(executable, environment, async () => {});
      const [loggedIn, models] = await Promise.all([isLoggedIn(rpc), listModels(rpc)]).finally(release);
      if (!loggedIn) return { ...found, version, models, status: 'logged-out', advice: LOGGED_OUT };
      return { ...found, version, models, status: 'ready', advice: null };
    } catch (error) {
      return { ...found, version, status: 'broken', advice: describeError(error) };
    }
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
    inspect,
    inSandbox: (launch, mode, installation) => inSandbox(locate(installation), launch, mode),
    history: createHistory(host, locate, connect),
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

function locate({ environment, executable: own }: Installation): string {
  const executable = findExecutable(own ?? 'codex', environment);
  if (!executable) throw new Problem('failed', missing(own));
  return executable;
}

function missing(own: string | undefined): string {
  if (own) return `There is no program ${own}. Correct the profile's executable in config.toml.`;
  return `Codex is not on the PATH. Install it with ${INSTALL}.`;
}

function tooOld(version: string): string {
  return `Codex ${version} is too old: Reeve needs ${OLDEST} or later. Upgrade it with ${INSTALL}.`;
}

async function isLoggedIn(rpc: Rpc): Promise<boolean> {
  // With a config that it cannot read, Codex falls back on its defaults and would seem logged out.
  await rpc.call('config/read', {}).catch((error) => {
    throw new Problem(
      'failed',
      `Codex cannot read its config (${describeError(error)}). Fix that, then try again.`,
    );
  });
  const { account, requiresOpenaiAuth } = await rpc.read(Account, 'account/read', {});
  return Boolean(account) || !requiresOpenaiAuth;
}

async function listModels(rpc: Rpc): Promise<AgentReport['models']> {
  const { data } = await rpc.read(Models, 'model/list', {});
  return data.map(({ model, isDefault, supportedReasoningEfforts }) => ({
    id: model,
    isDefault,
    efforts: supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort),
  }));
}
