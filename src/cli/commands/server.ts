import type { Command } from 'commander';
import type { BackgroundServer } from '../../model/elsewhere.ts';
import { Problem } from '../../model/problem.ts';
import { define, printing } from '../core/command.ts';
import { withSupervisor } from '../core/machine.ts';
import type { Printout } from '../core/output.ts';

const ACTIONS = ['watch', 'ignore'];

export function addServer(program: Command): void {
  define(program, {
    usage: 'server [watch|ignore]',
    summary: 'have each `codex` in your own terminal appear in Reeve; alone, say whether it would',
    example: 'reeve server watch',
  }).action(printing(server));
}

async function server(action: string | undefined): Promise<Printout> {
  if (action !== undefined && !ACTIONS.includes(action))
    throw new Problem('usage', `There is no \`reeve server ${action}\`. Use \`watch\` or \`ignore\`.`);
  return withSupervisor(async (source) => {
    if (action) await source.call('server/watch', { watch: action === 'watch' });
    const servers = await source.call('server/background', {});
    return {
      json: servers.map(({ agent, choice, isThere }) => ({
        agent,
        watched: choice === 'watched',
        found: isThere,
      })),
      text: servers.map(describe).join('\n'),
    };
  });
}

function describe({ agent, choice, isThere }: BackgroundServer): string {
  const server = `The background server of ${agent}`;
  if (choice !== 'watched')
    return `${server} is not watched. \`reeve server watch\` shows its sessions here.`;
  const when = isThere ? '' : ` once \`${agent}\` has started it`;
  return `${server} is watched${when}. \`reeve server ignore\` ends that.`;
}
