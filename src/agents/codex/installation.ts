/** Which Codex there is, and whether it is fit for use. */

import { z } from 'zod';
import type { AgentReport } from '../../model/agent.ts';
import { describeError } from '../../model/problem.ts';
import type { Installation } from '../contract.ts';
import { locateProgram, missingReport, readVersion, versionReport } from '../installation.ts';
import { LOGGED_OUT, readBilling } from './account.ts';
import type { Rpc } from './rpc.ts';
import { probeSandbox } from './sandbox.ts';
import { CODEX, type Servers } from './servers.ts';

const CAVEATS = [
  "Reeve adds two hooks to its own threads, for deny grants. It writes no trust into Codex's config.toml.",
];

const Models = z.object({
  data: z.array(
    z.object({
      model: z.string(),
      isDefault: z.boolean(),
      defaultReasoningEffort: z.string().nullish(),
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
    Object.assign(report, versionReport(CODEX, await readVersion(report.executable, environment)));
    if (report.advice) return report;
    const { rpc, release } = await servers.connect(report.executable, environment);
    const [billing, models, sandboxFault] = await Promise.all([
      readBilling(rpc),
      listModels(rpc),
      probeSandbox(report.executable, environment),
    ]).finally(release);
    report.sandbox = { fault: sandboxFault };
    if (!billing) return { ...report, models, status: 'logged-out', advice: LOGGED_OUT };
    return { ...report, models, billing, status: 'ready' };
  } catch (error) {
    return { ...report, status: report.executable ? 'broken' : 'missing', advice: describeError(error) };
  }
}

async function listModels(rpc: Rpc): Promise<AgentReport['models']> {
  const { data } = await rpc.read(Models, 'model/list', {});
  return data.map(({ model, isDefault, defaultReasoningEffort, supportedReasoningEfforts }) => ({
    id: model,
    isDefault,
    efforts: supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort),
    defaultEffort: defaultReasoningEffort ?? undefined,
  }));
}
