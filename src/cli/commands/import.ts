import type { Command } from 'commander';
import { sessionJson } from '../../client/json.ts';
import { byPrefix } from '../../client/lookup.ts';
import { recordOf } from '../../client/until.ts';
import type { Importable } from '../../model/elsewhere.ts';
import { formatAge, shortPath } from '../../model/format.ts';
import { qualified } from '../../model/host.ts';
import { Problem } from '../../model/problem.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { define, printing } from '../core/command.ts';
import { chosenHost, directoryThere, homeOf, withSupervisor } from '../core/machine.ts';
import { type Printout, warn } from '../core/output.ts';
import { table } from '../core/table.ts';

const TITLE_LENGTH = 60;

export function addImport(program: Command): void {
  define(program, {
    usage: 'import [id]',
    summary: 'list the sessions that the agents have stored, or bring one in with its history',
    example: 'reeve import --agent claude && reeve import 4f1c',
  })
    .option('--agent <agent>', 'only those of this agent or profile')
    .option('--cwd <dir>', 'only those in this directory')
    .option('--name <name>', 'default: from its title')
    .action(printing(importSession));
}

function importSession(
  typed: string | undefined,
  { agent, cwd, name }: { agent?: string; cwd?: string; name?: string },
): Promise<Printout> {
  return withSupervisor(async (source) => {
    const { found: all, troubles } = await source.call('import/list', { agent });
    if (agent && troubles[0]) throw new Problem('failed', troubles[0]);
    for (const trouble of troubles) warn(cleanLine(trouble));
    const found = all.filter((entry) => cwd === undefined || entry.cwd === directoryThere(cwd));
    if (typed === undefined)
      return listing(
        found.filter(({ session }) => session === null),
        homeOf(source.state, qualified(chosenHost(), '')),
      );

    const chosen = byPrefix(found, typed, 'stored session', ({ agentSessionId }) => agentSessionId);
    if (!chosen)
      throw new Problem(
        'not-found',
        `No agent has a stored session "${typed}". \`reeve import\` lists them.`,
      );
    const { id, warning } = await source.call('import/take', {
      agent: chosen.agent,
      agentSessionId: chosen.agentSessionId,
      name,
    });
    if (warning) warn(cleanLine(warning));
    const { session } = recordOf(source, id);
    const owner = session.elsewhere
      ? ` It runs in ${session.elsewhere.where}, so Reeve only shows it until that ends.`
      : '';
    return { json: sessionJson(session), text: `Imported ${session.name} (${id}).${owner}` };
  });
}

function listing(found: Importable[], home: string | undefined): Printout {
  const rows = found.map(({ agentSessionId, agent, updatedAt, cwd, title }) => [
    agentSessionId,
    agent,
    formatAge(Date.now() - updatedAt),
    shortPath(cwd, { home }),
    title.slice(0, TITLE_LENGTH),
  ]);
  return {
    json: found.map(({ agentSessionId: id, agent, title, cwd, updatedAt }) => ({
      id,
      agent,
      title,
      cwd,
      updatedAt,
    })),
    text:
      rows.length > 0
        ? table([['ID', 'AGENT', 'AGE', 'DIRECTORY', 'TITLE'], ...rows])
        : 'The agents have stored no session that is not here.',
  };
}
