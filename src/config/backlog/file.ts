/** A backlog file: TOML, JSON or a Markdown checklist. */
import { basename, dirname, parse } from 'node:path';
import type { BacklogTerms } from '../../model/backlog.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import { checkPrivate } from '../grant-file.ts';
import type { UserFile } from '../syntax.ts';
import { faultAt, parseTomlOrJson, readUserFile } from '../user-file.ts';
import { type KnownTask, readChecklist } from './checklist.ts';
import { idFrom, idWords } from './ids.ts';
import { BacklogKeys, type Defaults, goalTermsIn, type TaskKeys } from './keys.ts';

export interface BacklogFile {
  terms: BacklogTerms;
  /** Each with the defaults that it does not override. */
  tasks: (TaskKeys & { id: string })[];
  /** The ids of a checklist's items that are done. */
  ticked: string[];
  /** Gives the line of a task's key. */
  fault(index: number, keys: string[], cause: string): Problem;
}

export interface BacklogWishes {
  id?: string;
  parallel?: number;
  /** These go before the file's `[defaults]`, and a task's own keys before them. */
  defaults?: Defaults;
}

export function readBacklogFile(
  path: string,
  wishes: BacklogWishes = {},
  tasksOf: (backlog: string) => KnownTask[] = () => [],
): BacklogFile {
  const file = readUserFile(path, LIMITS.backlogFileBytes);
  if (!isChecklist(file)) return fromKeys(file, wishes);
  const id = wishes.id ?? idOfFile(path);
  const items = readChecklist(file, tasksOf(id));
  if (items.length === 0)
    throw new Problem('failed', `${path} has no checklist. Write each task as in "- [ ] Add a cart".`);
  const open = items.filter(({ isTicked }) => !isTicked);
  return {
    terms: { id, parallel: wishes.parallel },
    tasks: open.map(({ id, after, prompt }) => ({ ...given(wishes.defaults), id, after, prompt })),
    ticked: items.filter(({ isTicked }) => isTicked).map(({ id }) => id),
    fault: (index, _, cause) => new Problem('failed', `${path}:${open[index]?.line}: ${cause}`),
  };
}

function isChecklist({ path, text }: UserFile): boolean {
  if (/\.(toml|jsonc?)$/i.test(path)) return false;
  const hasItems = /^\s*[-*+] \[[ xX]\] /m.test(text) && !/^\s*\[\[tasks\]\]/m.test(text);
  return hasItems || /\.(md|markdown)$/i.test(path);
}

/** With its folder, as every project has a TODO.md. */
function idOfFile(path: string): string {
  const parts = [basename(dirname(path)), parse(path).name];
  const isSpelledOut = parts.every((part) => /^\w[\w .-]{0,18}$/.test(part));
  return isSpelledOut ? idWords(parts.join(' '), 40) || 'backlog' : idFrom(parts.join(' '));
}

function fromKeys(file: UserFile, wishes: BacklogWishes): BacklogFile {
  const keys = parseTomlOrJson(file, BacklogKeys);
  if (keys.tasks.length === 0)
    throw faultAt(file, ['tasks'], 'there is nothing to do. Add [[tasks]] with a prompt.');
  const defaults = { cwd: keys.cwd, ...keys.defaults, ...given(wishes.defaults) };

  function fault(index: number, path: string[], cause: string): Problem {
    const [key = ''] = path;
    const task = ['tasks', String(index)];
    if (key in (keys.tasks[index] ?? {})) return faultAt(file, [...task, ...path], cause);
    if (key in given(wishes.defaults)) return new Problem('failed', `--${key}: ${cause}`);
    if (key in (keys.defaults ?? {})) return faultAt(file, ['defaults', ...path], cause);
    return faultAt(file, key === 'cwd' && keys.cwd ? path : task, cause);
  }

  const tasks = keys.tasks.map((own, index) => {
    const browser = own.browser && { browser: { ...defaults.browser, ...own.browser } };
    const task = { ...defaults, ...own, ...browser };
    const words = own.prompt ?? own.turns?.[0]?.prompt ?? own.goal?.objective;
    if (words === undefined) throw fault(index, [], 'there is nothing to do. Give it a prompt.');
    if (own.prompt && own.turns)
      throw fault(index, ['prompt'], 'this task has turns too. Make this the first of them.');
    const lands = (task.land ?? 'none') !== 'none';
    const unused = goalTermsIn(own).find((key) => key !== 'check' || !lands);
    if (unused && !own.prompt && !own.goal)
      throw fault(index, [unused], 'beside turns, this needs a goal. Add [tasks.goal] with an objective.');
    return { ...task, id: own.id ?? idFrom(words) };
  });
  if (tasks.some(({ grants }) => grants?.length)) checkPrivate(file.path);

  const { budget_tokens: tokens, budget_usd: usd } = keys;
  const terms = {
    id: wishes.id ?? keys.id ?? idOfFile(file.path),
    parallel: wishes.parallel ?? keys.parallel,
    // Also an empty one, which lifts that of an earlier load.
    budget: { tokens, usd },
  };
  return { terms, tasks, ticked: [], fault };
}

/** Without the keys that have no value, which would hide those that they are spread over. */
function given<T extends object>(keys?: T): Partial<T> {
  return Object.fromEntries(
    Object.entries(keys ?? {}).filter(([, value]) => value !== undefined),
  ) as Partial<T>;
}
