/** From the keys of a task file to a run, with its paths settled and its schema read. */
import { dirname, resolve } from 'node:path';
import { nearest } from '../config/nearest.ts';
import { parseSchemaFile, type TaskFile } from '../config/task-file.ts';
import { placeOf, readUserFile } from '../config/user-file.ts';
import { describeError, Problem } from '../model/problem.ts';
import type { JsonSchema, Task } from '../model/run.ts';
import { expandHome } from '../system/environment.ts';

/** Whoever has a file read: the command line, or a program. */
export interface FileReader {
  env: Record<string, string | undefined>;
  /** A directory on another machine cannot be relative to a file on this one. */
  isForHost: boolean;
  /** The whole path of a directory on the machine where the work is done. */
  directory(path: string): string;
  warn(text: string): void;
}

/** For the tasks of one file, which may share a schema. */
export function runReader(reader: FileReader, path = '.') {
  const besideFile = (name: string) => resolve(dirname(path), expandHome(name, reader.env));
  const directory = (name: string) => reader.directory(reader.isForHost ? name : besideFile(name));
  const schemas = new Map<string, JsonSchema>();

  return async (keys: TaskFile): Promise<Omit<Task, 'id' | 'wait'>> => {
    const { agent, cwd, worktree, base, name, turns = [], goal, schema, grants = [] } = keys;
    const { model, effort, access, approvals, sandbox, network, delegate, browser } = keys;
    if (schema && !schemas.has(schema)) schemas.set(schema, await schemaFrom(besideFile(schema), reader));
    const addDirs = keys.add_dir?.map(directory);
    return {
      agent,
      cwd: cwd === undefined ? reader.directory('.') : directory(cwd),
      worktree,
      base,
      name,
      settings: { model, effort, access, approvals, sandbox, network, delegate, addDirs, browser },
      turns: turns.map(({ prompt, mode, effort }) => ({ prompt, plan: mode === 'plan', effort })),
      goal,
      schema: schema ? schemas.get(schema) : undefined,
      grants,
      pinSettings: keys.pin_settings || undefined,
      limitMs: keys.timeout,
    };
  };
}

async function schemaFrom(path: string, { warn }: FileReader): Promise<JsonSchema> {
  const file = asUsage(() => readUserFile(path));
  const schema = asUsage(() => parseSchemaFile(file));
  const { keywordsOf, SchemaFault } = await import('../supervisor/runs/schema/compile.ts');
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

/** So that a script can tell its own mistake from work that failed. */
export function asUsage<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Problem('usage', describeError(error));
  }
}
