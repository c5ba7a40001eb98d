import type { TaskRecord } from '../../../src/model/backlog-record.ts';
import type { Random } from '../../rig/random.ts';
import type { Machine } from '../machine.ts';
import type { Person } from '../person.ts';
import type { Promises } from '../promises.ts';
import type { MadeUpGit } from './made-up-git.ts';

/** The parts of a run in a repository. */
export interface Scene {
  machine: Machine;
  person: Person;
  promises: Promises;
  git: MadeUpGit;
  random: Random;
  note(text: string): void;
}

export const PARALLEL: Record<string, number> = { night: 2, chores: 1 };
export const DELEGATE = 2;

export function storedTasks({ store: { backlogs } }: Machine): TaskRecord[] {
  return backlogs.all().flatMap(({ id }) => backlogs.tasksOf(id));
}

/** How often one of these methods has been tried on a task or on its session. */
export function timesAsked({ asked }: Person, methods: RegExp, task: TaskRecord): number {
  const isAbout = ({ session, backlog = session, child, id = child }: Record<string, unknown>) =>
    (backlog === task.backlog && id === task.id) || session === task.session;
  return asked.filter(({ method, params }) => methods.test(method) && isAbout(params)).length;
}
