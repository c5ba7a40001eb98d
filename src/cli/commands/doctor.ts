import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { connect } from '../../api/connect.ts';
import type { Result } from '../../api/methods.ts';
import { loadConfig } from '../../config/config.ts';
import { resolvePaths } from '../../config/paths.ts';
import { logoutRisk } from '../../config/service.ts';
import { checkGit } from '../../git/version.ts';
import { type AgentReport, isDoneWithout } from '../../model/agent.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { ownEnvironment } from '../../system/environment.ts';
import { BUILD, describeBuild } from '../../version.ts';
import { define, printing } from '../core/command.ts';
import { absolute } from '../core/machine.ts';
import { otherBuild } from '../core/other-build.ts';
import { EXIT, type Printout } from '../core/output.ts';

interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

export function addDoctor(program: Command): void {
  define(program, {
    usage: 'doctor',
    summary:
      'check the supervisor, git, the agents, their sandboxes and MCP servers, and say what to do about them',
    example: 'reeve doctor',
  }).action(printing(examine));
}

async function examine(): Promise<Printout> {
  const paths = resolvePaths();
  const checks: Check[] = [
    { name: 'reeve', ok: true, detail: `${describeBuild(BUILD)} on Node ${process.versions.node}` },
  ];
  async function check(name: string, run: () => Promise<string>): Promise<boolean> {
    const result = await run().then(
      (detail) => ({ ok: true, detail }),
      (error) => ({ ok: false, detail: describeError(error) }),
    );
    checks.push({ name, ...result });
    return result.ok;
  }

  const configIsSound = await check('config', async () => {
    loadConfig(paths);
    return existsSync(paths.config) ? paths.config : `none; it would be ${paths.config}`;
  });
  await check('git', () => checkGit(ownEnvironment()));
  let agents: AgentReport[] = [];
  let mcpServers: Result<'mcp/check'> = [];
  let servers: Result<'server/list'> = [];
  let unreadable: Result<'store/check'>['unreadable'] = [];
  await check('supervisor', async () => {
    const connection = await connect(ownEnvironment());
    const cwd = absolute('.');
    [agents, mcpServers, servers, { unreadable }] = await Promise.all([
      connection.call('agent/list', {}),
      connection.understands('mcp/check', { cwd }) ? connection.call('mcp/check', { cwd }) : [],
      connection.call('server/list', {}),
      connection.understands('store/check', {}) ? connection.call('store/check', {}) : { unreadable },
    ]).finally(() => connection.close());
    const other = otherBuild(connection.build);
    const faults = [
      other && `${describeBuild(connection.build)} runs. ${other}`,
      logoutRisk(connection.supervisor.pid),
    ];
    if (faults.some(Boolean)) throw new Problem('failed', faults.filter(Boolean).join(' '));
    return `running, with its files in ${paths.state}`;
  });
  for (const { text } of unreadable) checks.push({ name: 'store', ok: false, detail: text });
  checks.push(...agents.map(agentCheck), ...sandboxChecks(agents), ...mcpServers.map(mcpCheck));
  for (const { name, socket, trouble } of servers)
    checks.push({ name: `server ${name}`, ok: !trouble, detail: trouble ?? `watched on ${socket}` });

  const absent = agents.filter(isDoneWithout).map(({ name }) => name);
  const mark = ({ ok, name }: Check) => (absent.includes(name) ? '–' : ok ? '✓' : '✗');
  const isHeldUp = unreadable.some(({ holdsUp }) => holdsUp);
  const ok = configIsSound && !isHeldUp && agents.some(({ status }) => status === 'ready');
  return {
    json: { ok, checks, agents },
    text: checks.map((each) => `${mark(each)} ${each.name.padEnd(10)} ${each.detail}`).join('\n'),
    exitCode: ok ? EXIT.done : EXIT.failed,
  };
}

function agentCheck(report: AgentReport): Check {
  const { name, status, version, newerThan, executable, advice, caveats, billing } = report;
  const newer = newerThan ? `, newer than the ${newerThan} that Reeve was tested with` : '';
  const found = version ? `${version} at ${executable}${newer}. ` : '';
  const ready = billing ? `Ready, billed to ${billing.payer}.` : 'Ready.';
  return {
    name,
    ok: status === 'ready' || isDoneWithout(report),
    detail: found + (advice ?? [ready, billing?.warning ?? [], caveats].flat().join(' ')),
  };
}

/** One line for the agents on which the probe came out alike. */
function sandboxChecks(agents: AgentReport[]): Check[] {
  const faults = new Set(agents.flatMap(({ sandbox }) => (sandbox ? [sandbox.fault] : [])));
  return [...faults].map((fault) => {
    const names = agents.flatMap(({ name, sandbox }) => (sandbox?.fault === fault ? name : [])).join(', ');
    return { name: 'sandbox', ok: fault === null, detail: `${fault ?? 'Confines commands.'} For ${names}.` };
  });
}

function mcpCheck({ name, agents, isTried, trouble }: Result<'mcp/check'>[number]): Check {
  const users = agents.join(', ');
  return {
    name: `mcp ${name}`,
    ok: trouble === null,
    detail: trouble
      ? `${trouble.replace(/\.$/, '')}. Correct or remove it in the config of ${users}.`
      : `${isTried ? 'Answers' : 'Not tried, as it runs a file of this directory'}. For ${users}.`,
  };
}
