import type { Command } from 'commander';
import { resolvePaths } from '../../config/paths.ts';
import type { AgentReport } from '../../model/agent.ts';
import { describeError } from '../../model/problem.ts';
import { VERSION } from '../../version.ts';
import { define, printing, withSupervisor } from '../command.ts';
import { EXIT, type Outcome } from '../output.ts';

interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

export function addDoctor(program: Command): void {
  define(program, {
    usage: 'doctor',
    summary: 'check the supervisor and the agents, and say what to do about them',
    example: 'reeve doctor',
  }).action(printing(examine));
}

async function examine(): Promise<Outcome> {
  const checks: Check[] = [
    { name: 'reeve', ok: true, detail: `${VERSION} on Node ${process.versions.node}` },
  ];
  let agents: AgentReport[] = [];
  try {
    agents = await withSupervisor((source) => source.call('agent/list', {}));
    checks.push({
      name: 'supervisor',
      ok: true,
      detail: `running, with its files in ${resolvePaths().state}`,
    });
  } catch (error) {
    checks.push({ name: 'supervisor', ok: false, detail: describeError(error) });
  }
  checks.push(...agents.map(agentCheck));
  const ok = agents.some(({ status }) => status === 'ready');
  return {
    json: { ok, checks, agents },
    text: checks
      .map((check) => `${check.ok ? '✓' : '✗'} ${check.name.padEnd(10)} ${check.detail}`)
      .join('\n'),
    exitCode: ok ? EXIT.done : EXIT.failed,
  };
}

function agentCheck({ name, status, version, executable, advice, caveats }: AgentReport): Check {
  const found = version ? `${version} at ${executable}. ` : '';
  return { name, ok: status === 'ready', detail: found + (advice ?? ['Logged in.', ...caveats].join(' ')) };
}
