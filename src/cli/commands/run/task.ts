/** Puts a task together from the command line and its files. A flag goes before the file. */

import { randomBytes } from 'node:crypto';
import { asUsage, type FileReader, runReader } from '../../../client/run-from-file.ts';
import { readTaskFile, type TaskFile } from '../../../config/task-file.ts';
import { Problem } from '../../../model/problem.ts';
import type { Task } from '../../../model/run.ts';
import { withChanges } from '../../../model/session.ts';
import { readUploads } from '../../../system/uploads.ts';
import { readText } from '../../core/command.ts';
import { absolute, chosenHost, directoryThere } from '../../core/machine.ts';
import { warn } from '../../core/output.ts';
import { type SessionFlags, settingsFrom } from '../../core/session-flags.ts';

export interface TaskFlags extends SessionFlags {
  task?: string;
  id?: string;
  schema?: string;
  timeout?: number;
  wait?: boolean;
  pinSettings?: boolean;
  acceptChanges?: boolean;
}

export function commandLineReader(): FileReader {
  return { env: process.env, isForHost: chosenHost() !== null, directory: directoryThere, warn };
}

export async function taskFrom(words: string[], flags: TaskFlags): Promise<Task> {
  const hasPrompt = words.length > 0;
  if (hasPrompt === (flags.task !== undefined))
    throw new Problem('usage', 'Give either a prompt or --task FILE. See `reeve run --help`.');
  const path = flags.task === undefined ? undefined : absolute(flags.task);
  const file: TaskFile = path
    ? asUsage(() => readTaskFile(path))
    : { turns: [{ prompt: await readText(words) }] };
  return {
    ...(await runWithFlags(file, flags, path)),
    id: flags.id ?? file.id ?? randomBytes(6).toString('hex'),
    wait: flags.wait ?? false,
    acceptChanges: flags.acceptChanges,
  };
}

export async function runWithFlags(file: TaskFile, flags: TaskFlags, path?: string) {
  const { plan = false, ...settings } = settingsFrom(flags);
  if (plan && (file.goal || file.turns?.some(({ mode }) => mode === 'execute')))
    throw new Problem(
      'usage',
      'With --plan nothing is changed, but this task has a goal or an execute turn. Leave it out.',
    );
  const run = await runReader(
    commandLineReader(),
    path,
  )({
    ...file,
    agent: flags.agent ?? file.agent,
    cwd: flags.cwd === undefined ? file.cwd : directoryThere(flags.cwd),
    worktree: flags.base === undefined ? (flags.worktree ?? file.worktree) : true,
    base: flags.base ?? file.base,
    name: flags.name ?? file.name,
    schema: flags.schema === undefined ? file.schema : absolute(flags.schema),
    timeout: flags.timeout ?? file.timeout,
    pin_settings: flags.pinSettings ?? file.pin_settings,
  });
  return {
    ...run,
    settings: withChanges(run.settings, settings),
    turns: run.turns.map((turn) => ({ ...turn, plan: plan || turn.plan })),
    images: await readUploads(flags.image ?? []),
  };
}
