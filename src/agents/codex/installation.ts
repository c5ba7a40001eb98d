/** Which Codex there is, and whether it is fit for use. */

import { z } from 'zod';
import type { AgentReport } from '../../model/agent.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { Installation } from '../contract.ts';
import { locateProgram, missingReport, readVersion, versionFault } from '../installation.ts';
import { HOW_TO_LOG_IN } from './failures.ts';
import type { Rpc } from './rpc.ts';
import { CODEX, type Servers } from './servers.ts';

export const LOGGED_OUT = `Codex is not logged in. ${HOW_TO_LOG_IN}`;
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

export function locate(installation: Installation): string {
  return locateProgram(CODEX, installation);
}

export async function inspect(servers: Servers, installation: Installation): Promise<AgentReport> {
  const { environment } = installation;
  const report: AgentReport = { ...missingReport('codex'), caveats: CAVEATS };
  try {
    report.executable = locate(installation);
    report.version = await readVersion(report.executable, environment);
    const fault = versionFault(CODEX, report.version);
    if (fault) return { ...report, status: 'too-old', advice: fault };
    const { rpc, release } = await servers.connect(report.executable, environment, async () => {});
    const [loggedIn, models] = await Promise.all([isLoggedIn(rpc), listModels(rpc)]).finally(release);
    if (!loggedIn) return { ...report, models, status: 'logged-out', advice: LOGGED_OUT };
    return { ...report, models, status: 'ready' };
  } catch (error) {
    return { ...report, status: report.executable ? 'broken' : 'missing', advice: describeError(error) };
  }
}

export async function isLoggedIn(rpc: Rpc): Promise<boolean> {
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
