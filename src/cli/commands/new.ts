import type { Command } from 'commander';
import type { Source } from '../../api/source.ts';
import { sessionJson } from '../../client/json.ts';
import { until } from '../../client/until.ts';
import { isSettingUp } from '../../model/busy.ts';
import type { Item } from '../../model/item.ts';
import { Problem } from '../../model/problem.ts';
import { LACKS_NOTICE } from '../../model/work.ts';
import { readUploads } from '../../system/uploads.ts';
import { clean } from '../../terminal/clean.ts';
import { define, printing, readText, untilStarted } from '../core/command.ts';
import { directoryThere, withSupervisor } from '../core/machine.ts';
import { type SessionFlags, settingsFrom, withSessionFlags } from '../core/session-flags.ts';

export function addNew(program: Command): void {
  const command = define(program, {
    usage: 'new [text...]',
    summary: 'start a session, with a first message if one is given',
    example: 'reeve new "Make the login test pass" --cwd ~/shop --name fix-login',
  });
  withSessionFlags(command).action(printing(createSession));
}

async function createSession(
  words: string[],
  { agent, cwd = '.', name, worktree, base, image = [], ...flags }: SessionFlags,
) {
  const text = words.length > 0 ? await readText(words) : undefined;
  if (image.length > 0 && !text)
    throw new Problem('usage', 'An image goes with a message. Say what to do with it.');
  const params = {
    agent,
    cwd: directoryThere(cwd),
    name,
    worktree,
    base,
    settings: settingsFrom(flags),
    text,
    images: await readUploads(image),
  };
  return withSupervisor(async (source) => {
    const { id } = await source.call('session/create', params);
    if (worktree || base) await showSetUp(source, id);
    const session = await untilStarted(source, id);
    const place = session.worktree ? ` in ${session.cwd}, on ${session.worktree.branch}` : '';
    const waits = session.link === 'closed' ? ' It waits for you: see `reeve inbox`.' : '';
    const target = base ? describeTarget(session.worktree?.target) : '';
    return {
      json: sessionJson(session),
      text: `Started ${session.name} (${session.id})${place}.${target}${waits}`,
    };
  });
}

function describeTarget(target: string | null | undefined): string {
  return target
    ? ` Its work is for ${target}.`
    : ' No branch here stands for that base, so land or merge it with --into.';
}

/** Passes the output of the worktree's set-up command on to standard error, and then what the worktree lacks. */
async function showSetUp(source: Source, id: string): Promise<void> {
  let shown = '';
  function show(items: Item[]): void {
    const item = items.find((candidate) => candidate.id.startsWith('setup:'));
    const text = item?.kind === 'command' ? clean(`$ ${item.text}\n${item.output}`) : '';
    if (!text.startsWith(shown)) return;
    process.stderr.write(text.slice(shown.length));
    shown = text;
  }
  const transcript = { session: id, subagent: null };
  const unsubscribe = source.subscribe(() => show(source.state.transcripts[0]?.items ?? []));
  source.follow([transcript]);
  await until(source, id, ({ session }) => !isSettingUp(session)).finally(unsubscribe);
  // A quick one is over before its transcript arrives.
  const { items } = await source.call('transcript/page', transcript);
  show(items);
  const lacks = items.find((item) => item.id === LACKS_NOTICE);
  if (lacks?.kind === 'notice') process.stderr.write(`${clean(lacks.text)}\n`);
}
