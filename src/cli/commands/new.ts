import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Source } from '../../api/source.ts';
import { Problem } from '../../model/problem.ts';
import { Access, Approvals, type Session, Settings } from '../../model/session.ts';
import { expandHome } from '../../system/environment.ts';
import { define, printing, readText, withSupervisor } from '../command.ts';
import { sessionJson } from '../json.ts';
import { recordOf, until } from '../until.ts';

interface NewOptions {
  agent?: string;
  cwd?: string;
  name?: string;
  addDir?: string[];
}

export function addNew(program: Command): void {
  define(program, {
    usage: 'new [text...]',
    summary: 'start a session, with a first message if one is given',
    example: 'reeve new "Make the login test pass" --cwd ~/shop --name fix-login',
  })
    .option('--agent <agent>', 'which agent (default: the first that is installed)')
    .option('--cwd <dir>', 'where it works (default: here)')
    .option('--name <name>', 'default: from the first message')
    .option('--model <model>', "default: the agent's own")
    .option('--effort <effort>', "how hard the model reasons (default: the agent's own)")
    .option('--plan', 'plan first, and change nothing')
    .addOption(
      new Option('--access <access>', 'what it may touch (default: workspace)').choices(Access.options),
    )
    .addOption(
      new Option(
        '--approvals <approvals>',
        'ask: beyond its access (default); strict: about all it can; never: deny instead',
      ).choices(Approvals.options),
    )
    .option('--network', 'let its commands use the network')
    .option('--add-dir <dir>', 'let it write there too (repeatable)', (dir, dirs: string[] = []) => [
      ...dirs,
      dir,
    ])
    .action(printing(createSession));
}

async function createSession(words: string[], { agent, cwd = '.', name, addDir, ...flags }: NewOptions) {
  const text = words.length > 0 ? await readText(words) : undefined;
  const { data: settings } = Settings.safeParse({ ...flags, addDirs: addDir?.map(absolute) });
  if (!settings)
    throw new Problem('usage', '--model and --effort cannot be empty. Leave them out for the default.');
  return withSupervisor(async (source) => {
    const { id } = await source.call('session/create', { agent, cwd: absolute(cwd), name, settings, text });
    const session = await untilStarted(source, id);
    return { json: sessionJson(session), text: `Started ${session.name} (${session.id}).` };
  });
}

/** Waits for the agent to start, and throws if it could not. */
export async function untilStarted(source: Source, id: string): Promise<Session> {
  await until(source, id, ({ session }) => session.link !== 'opening');
  const { session, outbox } = recordOf(source, id);
  if (session.link === 'open' || !session.failure) return session;
  const kept = outbox.length > 0 ? ` Your text is kept: \`reeve resume ${session.id}\` sends it.` : '';
  throw new Problem('failed', session.failure + kept);
}

function absolute(path: string): string {
  try {
    return resolve(expandHome(path, process.env));
  } catch {
    throw new Problem(
      'not-found',
      'The current directory is gone. Change to another, or give --cwd a whole path.',
    );
  }
}
