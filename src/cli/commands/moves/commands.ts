import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import type { Params } from '../../../api/methods.ts';
import { sessionJson } from '../../../client/json.ts';
import { recordOf } from '../../../client/until.ts';
import { type BackgroundTask, describeTasks } from '../../../model/background.ts';
import { isFinished } from '../../../model/goal.ts';
import { Problem } from '../../../model/problem.ts';
import { ownEnvironment } from '../../../system/environment.ts';
import { systemPrograms } from '../../../system/programs.ts';
import { cleanKeepingTabs, cleanLine } from '../../../terminal/clean.ts';
import {
  define,
  parseCount,
  printing,
  readText,
  untilStarted,
  wantsJson,
  withSession,
} from '../../core/command.ts';
import { absolute } from '../../core/machine.ts';
import { type Printout, print } from '../../core/output.ts';
import { type SettingsFlags, settingsFrom, withSettingsFlags } from '../../core/session-flags.ts';
import { exportOf, namesJsonLines, writeNewFile } from './export.ts';
import { openInterface } from './open-interface.ts';

const MOST_TURNS = 1_000_000;

interface HandoffFlags extends SettingsFlags {
  agent?: string;
  name?: string;
  print?: boolean;
  yes?: boolean;
}

export function addMoves(program: Command): void {
  define(program, {
    usage: 'fork <session>',
    summary: 'start a session with the same history, or try again from before a turn',
    example: 'reeve fork fix-login --at 3 --worktree --agent claude',
  })
    .option('--at <turn>', 'as it was before this turn, which `reeve turns` lists', parseCount(MOST_TURNS))
    .option('--worktree', 'in a worktree of its own, with the files as they were then')
    .option('--agent <agent>', 'another agent or profile, which is told of the conversation')
    .option('--name <name>', "default: the session's, with -fork")
    .action(printing(fork));

  const handoffCommand = define(program, {
    usage: 'handoff <session> [text...]',
    summary:
      'have another agent go on: edit the objective, a summary and the state of the diff, and send them',
    example: 'reeve handoff fix-login --agent claude',
  })
    .option('--agent <agent>', 'the agent or profile that takes over')
    .option('--name <name>', 'of the new session')
    .option('--print', 'only print the text; give it back, edited, as TEXT or -')
    .option('--yes', 'send the text as it is, without the editor');
  withSettingsFlags(handoffCommand).action(printing(handOff));

  define(program, {
    usage: 'open <session>',
    summary: "hand a session to the vendor's own interface; Reeve picks it up again afterwards",
    example: 'reeve open fix-login',
  }).action(printing(openSession));

  define(program, {
    usage: 'export <session>',
    summary: 'write its transcript as Markdown or JSON lines',
    example: 'reeve export fix-login --output fix-login.md',
  })
    .addOption(
      new Option('--format <format>', "default: by the file's ending, else markdown").choices([
        'markdown',
        'md',
        'jsonl',
      ]),
    )
    .option('-o, --output <file>', 'a new file, in place of standard output')
    .action(exportSession);
}

function fork(typed: string, flags: Omit<Params<'session/fork'>, 'session'>): Promise<Printout> {
  const { name, at, worktree, agent } = flags;
  return withSession(typed, async (source, { session: original }) => {
    const params = { session: original.id, name, at, worktree, agent };
    const { id, draft, notes = [] } = await source.call('session/fork', params);
    const { session } = recordOf(source, id);
    const lines = [
      `Forked ${original.name} as ${session.name} (${id})${at ? `, from before turn ${at}` : ''}.`,
      ...notes,
      ...(draft ? [`The message of turn ${at} waits as its draft:`, '', draft] : []),
    ];
    return { json: { ...sessionJson(session), draft }, text: lines.join('\n') };
  });
}

async function handOff(
  typed: string,
  words: string[],
  { agent, name, print: onlyPrints, yes, ...flags }: HandoffFlags,
): Promise<Printout> {
  if (!agent && !onlyPrints) throw new Problem('usage', 'Name the agent that takes over, with --agent.');
  const given = words.length > 0 ? await readText(words) : undefined;
  return withSession(typed, async (source, { session: earlier }) => {
    const proposed =
      given ?? cleanKeepingTabs((await source.call('session/handoff', { session: earlier.id })).text);
    if (onlyPrints) return { json: { text: proposed }, text: proposed };
    const text = given !== undefined || yes ? proposed : await edited(proposed);
    const params = {
      agent,
      name,
      cwd: earlier.cwd,
      continues: earlier.id,
      settings: settingsFrom(flags),
      text,
    };
    const { id } = await source.call('session/create', params).catch((error) => {
      if (text !== proposed) process.stderr.write(`Your text was not sent:\n\n${cleanKeepingTabs(text)}\n\n`);
      throw error;
    });
    const session = await untilStarted(source, id);
    const handed = `Handed ${earlier.name} off to ${session.name} (${id}).`;
    const hadGoal = earlier.goal && !isFinished(earlier.goal);
    const goal = session.goal
      ? 'Its goal goes on there.'
      : `Its goal could not go along, and is paused. \`reeve goal set ${session.name}\` sets a new one.`;
    return { json: sessionJson(session), text: hadGoal ? `${handed} ${goal}` : handed };
  });
}

async function edited(text: string): Promise<string> {
  if (!process.stdin.isTTY && !process.env.EDITOR && !process.env.VISUAL)
    throw new Problem(
      'usage',
      'There is no terminal to edit the text in. Read it with --print, or send it with --yes.',
    );
  const result = await systemPrograms(process.env).edit(text);
  if (result.trim() === '') throw new Problem('failed', 'The text is empty, so nothing was handed off.');
  return result;
}

function openSession(typed: string): Promise<Printout> {
  return withSession(typed, async (source, { session: { id, background = [] } }) => {
    if (!process.stdin.isTTY || !process.stdout.isTTY)
      throw new Problem('usage', "The vendor's interface needs a terminal. Run this in one.");
    if (background.length > 0) await confirmStopping(background);
    await openInterface(source, id, ownEnvironment());
    const { session } = recordOf(source, id);
    const text = session.elsewhere
      ? `${session.name} still runs elsewhere. Reeve picks it up when that ends.`
      : `${session.name} is back in Reeve.`;
    return { json: sessionJson(session), text };
  });
}

async function confirmStopping(tasks: BackgroundTask[]): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const question = `Opening it ends ${cleanLine(describeTasks(tasks))}. Go on? [y/N] `;
  const answer = await terminal
    .question(question)
    .catch(() => '')
    .finally(() => terminal.close());
  if (!/^y(es)?$/i.test(answer.trim()))
    throw new Problem('failed', 'It was not opened, and its work goes on.');
}

function exportSession(
  typed: string,
  { format, output }: { format?: string; output?: string },
  command: Command,
): Promise<void> {
  return withSession(typed, async (source, { session }) => {
    const asLines = format ? format === 'jsonl' : output ? namesJsonLines(output) : wantsJson(command);
    const { text, items } = await exportOf(source, session, asLines);
    if (!output) return void process.stdout.write(text);
    const path = absolute(output);
    await writeNewFile(path, text);
    print({ json: { path, items }, text: `Wrote ${path}.` }, wantsJson(command));
  });
}
