import type { Command } from 'commander';
import type { Source } from '../../api/source.ts';
import { sessionJson } from '../../client/json.ts';
import { until } from '../../client/until.ts';
import { isSettingUp } from '../../model/busy.ts';
import type { Item } from '../../model/item.ts';
import { Problem } from '../../model/problem.ts';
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
  { agent, cwd = '.', name, worktree, image = [], ...flags }: SessionFlags,
) {
  const text = words.length > 0 ? await readText(words) : undefined;
  if (image.length > 0 && !text)
    throw new Problem('usage', 'An image goes with a message. Say what to do with it.');
  const params = {
    agent,
    cwd: directoryThere(cwd),
    name,
    worktree,
    settings: settingsFrom(flags),
    text,
    images: await readUploads(image),
  };
  return withSupervisor(async (source) => {
    const { id } = await source.call('session/create', params);
    if (worktree) await showSetUp(source, id);
    const session = await untilStarted(source, id);
    const place = session.worktree ? ` in ${session.cwd}, on ${session.worktree.branch}` : '';
    const waits = session.link === 'closed' ? ' It waits for you: see `reeve inbox`.' : '';
    return { json: sessionJson(session), text: `Started ${session.name} (${session.id})${place}.${waits}` };
  });
}

/** Passes the output of the worktree's set-up command on to standard error, until that is over. */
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
  show((await source.call('transcript/page', transcript)).items);
}
