/** Puts a task together from the command line and its files. A flag goes before the file. */

import { randomBytes } from 'node:crypto';
import { dirname, resolve } from 'node:path';
import { nearest } from '../../../config/nearest.ts';
import { parseSchemaFile, readTaskFile, type TaskFile } from '../../../config/task-file.ts';
import { placeOf, readUserFile } from '../../../config/user-file.ts';
import { describeError, Problem } from '../../../model/problem.ts';
import type { JsonSchema, Task } from '../../../model/run.ts';
import { expandHome } from '../../../system/environment.ts';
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
}

export async function taskFrom(words: string[], flags: TaskFlags): Promise<Task> {
  const hasPrompt = words.length > 0;
  if (hasPrompt === (flags.task !== undefined))
    throw new Problem('usage', 'Give either a prompt or --task FILE. See `reeve run --help`.');
  const path = flags.task === undefined ? undefined : absolute(flags.task);
  const file: TaskFile = path
    ? asUsage(() => readTaskFile(path))
    : { turns: [{ prompt: await readText(words) }], grants: [] };
  const besideFile = (name: string) => resolve(dirname(path ?? '.'), expandHome(name, process.env));
  const pathOf = (flag: string | undefined, key: string | undefined) =>
    flag === undefined ? key && besideFile(key) : absolute(flag);

  const { model, effort, access, approvals, sandbox, network, delegate } = file;
  const { plan = false, ...settings } = settingsFrom(flags);
  if (plan && (file.goal || file.turns.some(({ mode }) => mode === 'execute')))
    throw new Problem(
      'usage',
      'With --plan nothing is changed, but this task has a goal or an execute turn. Leave it out.',
    );
  const schema = pathOf(flags.schema, file.schema);
  return {
    id: flags.id ?? file.id ?? randomBytes(6).toString('hex'),
    agent: flags.agent ?? file.agent,
    cwd: directoryThere(flags.cwd ?? (file.cwd && (chosenHost() ? file.cwd : besideFile(file.cwd))) ?? '.'),
    worktree: flags.base === undefined ? (flags.worktree ?? file.worktree) : true,
    base: flags.base ?? file.base,
    name: flags.name ?? file.name,
    settings: {
      model,
      effort,
      access,
      approvals,
      sandbox,
      network,
      delegate,
      addDirs: file.add_dir?.map(besideFile),
      ...settings,
    },
    turns: file.turns.map(({ prompt, mode }) => ({ prompt, plan: plan || mode === 'plan' })),
    images: await readUploads(flags.image ?? []),
    goal: file.goal,
    schema: schema === undefined ? undefined : await schemaFrom(schema),
    grants: file.grants,
    limitMs: flags.timeout ?? file.timeout,
    wait: flags.wait ?? false,
  };
}

async function schemaFrom(path: string): Promise<JsonSchema> {
  const file = asUsage(() => readUserFile(path));
  const schema = asUsage(() => parseSchemaFile(file));
  const { keywordsOf, SchemaFault } = await import('../../../supervisor/runs/schema/compile.ts');
  try {
    const { unknown, known } = keywordsOf(schema);
    for (const keyword of unknown) {
      const meant = nearest(keyword, known);
      if (meant)
        warn(
          `${placeOf(file, [keyword])}: "${keyword}" is no keyword, and is ignored. Did you mean "${meant}"?`,
        );
    }
  } catch (error) {
    const place = placeOf(file, error instanceof SchemaFault ? error.keys : []);
    throw new Problem('usage', `${place}: this is not a valid schema: ${describeError(error)}`);
  }
  return schema;
}

/** So that a script can tell its own mistake from a run that failed. */
function asUsage<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Problem('usage', describeError(error));
  }
}
