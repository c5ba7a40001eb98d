/** Which Claude Code there is, and whether it is fit for use. */

import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { z } from 'zod';
import type { AgentReport } from '../../model/agent.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { sandboxFault } from '../../sandbox/probe.ts';
import { type Environment, findExecutable } from '../../system/environment.ts';
import type { AgentHost, Installation } from '../contract.ts';
import { locateProgram, missingReport, type Program, readVersion, versionReport } from '../installation.ts';
import { Account, billingOf, isLoggedIn } from './billing.ts';
import { howToLogIn } from './failures.ts';
import { ClaudeProcess } from './process.ts';

const SDK = '@anthropic-ai/claude-agent-sdk';
export const CLAUDE: Program = {
  title: 'Claude Code',
  command: 'claude',
  // The first that takes its settings over standard input, out of other users' sight.
  oldest: '2.1.327',
  tested: '2.1.358',
  install: 'npm install -g @anthropic-ai/claude-code',
  upgrade: 'claude update',
};
export const LOGGED_OUT = `Claude Code is not logged in. ${howToLogIn()}`;

const Greeting = z.object({
  account: Account,
  work_in_flight: z.object({ session_cron_list: z.unknown().optional() }).optional(),
  models: z.array(
    z.object({
      value: z.string(),
      resolvedModel: z.string().optional(),
      supportedEffortLevels: z.array(z.string()).default([]),
    }),
  ),
});

const InForce = z.object({ applied: z.object({ model: z.string(), effort: z.string() }) });

export function locate(installation: Installation): string {
  const { executable, environment } = installation;
  const standIn = executable || findExecutable(CLAUDE.command, environment) ? null : sdkCopy();
  return standIn ?? locateProgram(CLAUDE, installation);
}

/** An optional dependency of the SDK, in a package for each platform. */
function sdkCopy(): string | null {
  for (const libc of ['', '-musl']) {
    try {
      const sdk = createRequire(import.meta.url).resolve(SDK);
      return createRequire(sdk).resolve(`${SDK}-${process.platform}-${process.arch}${libc}/claude`);
    } catch {
      // That one is not installed.
    }
  }
  return null;
}

export async function greet(claude: ClaudeProcess) {
  const greeting = Greeting.parse(await claude.call((query) => query.initializationResult()));
  const { account, models, work_in_flight: work } = greeting;
  return { billing: isLoggedIn(account) ? billingOf(account) : null, models, jobs: work?.session_cron_list };
}

export async function inspect(host: AgentHost, installation: Installation): Promise<AgentReport> {
  const { environment } = installation;
  const report = missingReport('claude');
  try {
    report.executable = locate(installation);
    Object.assign(report, versionReport(CLAUDE, await readVersion(report.executable, environment)));
    if (report.advice) return report;
    const [account, withoutSandbox] = await Promise.all([
      readAccount(host, report.executable, environment),
      sandboxFault(environment),
    ]);
    return { ...report, ...account, sandbox: { fault: withoutSandbox } };
  } catch (error) {
    return { ...report, status: report.executable ? 'broken' : 'missing', advice: describeError(error) };
  }
}

/** Runs no hook, starts no MCP server and calls no model. */
async function readAccount(
  host: AgentHost,
  executable: string,
  env: Environment,
): Promise<Partial<AgentReport>> {
  const claude = await ClaudeProcess.start(host, `claude-inspect-${randomUUID()}`, {
    pathToClaudeCodeExecutable: executable,
    env: { ...env, CLAUDE_CODE_DISABLE_CRON: '1' },
    settingSources: ['user'],
    settings: { disableAllHooks: true },
    settingsDelivery: 'initialize',
    strictMcpConfig: true,
    persistSession: false,
  });
  try {
    const { billing, models } = await greet(claude);
    const account = billing
      ? ({ status: 'ready', billing } as const)
      : ({ status: 'logged-out', advice: LOGGED_OUT } as const);
    // It tells the effort only of the model that is in force.
    const { applied } = InForce.safeParse(await claude.call((query) => query.getSettings())).data ?? {};
    const withEffort = distinctModels(models).map((model) =>
      model.id === applied?.model ? { ...model, defaultEffort: applied.effort } : model,
    );
    return { ...account, models: withEffort };
  } catch (error) {
    throw new Problem(
      'failed',
      `Claude Code did not start (${claude.explain(error)}). Run \`claude doctor\`.`,
    );
  } finally {
    await claude.end();
    if (claude.log) rmSync(claude.log, { force: true });
  }
}

/** Claude Code lists aliases, and several can stand for one model. */
function distinctModels(aliases: z.infer<typeof Greeting>['models']): AgentReport['models'] {
  const models = aliases.map(({ value, resolvedModel, supportedEffortLevels }) => ({
    id: resolvedModel ?? value,
    isDefault: value === 'default',
    efforts: supportedEffortLevels,
  }));
  return models.filter(({ id }, index) => models.findIndex((model) => model.id === id) === index);
}
