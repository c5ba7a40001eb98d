/** A backlog of three tasks, of which the last comes after one or both of the others. Each lands by itself. */
import type { TaskDraft, TaskStatus } from '../../../src/model/backlog.ts';
import { Problem } from '../../../src/model/problem.ts';
import type { Random } from '../../rig/random.ts';
import type { Job } from './jobs.ts';
import { type Keeper, UNASKED } from './keeper.ts';
import { pickAgent, type Stage, type Story } from './story.ts';

export class Backlogs implements Story {
  constructor(private readonly stage: Stage) {}

  async play(random: Random): Promise<void> {
    const { jobs, keeper, landed, faults } = this.stage;
    const all = [jobs.add(), jobs.add(), jobs.add()];
    const [last, earlier] = [all[2], all.slice(random.below(2), 2)];
    this.watchStart(last, earlier);
    const id = `backlog-${last.number}`;
    // The last comes first, so that only its `after` holds it back.
    const drafts = all.map((job) => this.draft(job, job === last ? earlier : [], random)).reverse();
    await keeper.source.insist('backlog/load', { backlog: { id }, tasks: drafts });

    let tasks: TaskStatus[] = [];
    await keeper.until(async () => {
      tasks = await tasksOf(keeper, id);
      for (const task of tasks) await this.attend(task);
      return tasks.length > 0 && tasks.every(({ state }) => state === 'done') ? null : { id, tasks };
    });
    for (const job of all) {
      const heard = jobs.promptsHeard(job).length;
      if (heard !== 1)
        faults.push(`The task ${job.id} is done, and its prompt reached a model ${heard} times.`);
      landed.push({ commit: tasks.find((task) => task.id === job.id)?.commit ?? null, jobs: [job] });
      keeper.events.push('tasks landed');
    }
  }

  private draft({ id, prompt }: Job, after: Job[], random: Random): TaskDraft {
    const { path: cwd, check } = this.stage.repository;
    const turns = [{ prompt, plan: false }];
    const run = { agent: pickAgent(random), cwd, settings: UNASKED, turns, grants: [] };
    return {
      id,
      after: after.map(({ id }) => id),
      run,
      land: 'merge',
      checks: [check],
      squash: random.chance(0.5),
    };
  }

  /** The models of the earlier tasks must have finished, and their files must be there for this one's command. */
  private watchStart(job: Job, earlier: Job[]): void {
    const { faults } = this.stage;
    job.steps = [job.running(`ls; echo ${job.name} > ${job.file}`)];
    job.onCall = ({ toolResults }) => {
      const listed = toolResults.find((result) => job.steps[0].sign.test(result))?.split(/\s|\\n/);
      for (const { id, file, isFinished } of earlier) {
        if (!isFinished) faults.push(`The task ${job.id} reached a model before ${id} was finished.`);
        if (listed && !listed.includes(file))
          faults.push(`The task ${job.id} ran without the work of ${id}.`);
      }
    };
  }

  private async attend(task: TaskStatus): Promise<void> {
    const { keeper } = this.stage;
    const { backlog, id, state, reason } = task;
    if (state === 'cancelled') throw new Error(`Nobody cancelled the task ${id}: ${reason}`);
    if (state === 'needs-you') await attendTask(keeper, task);
    if (state !== 'failed' && state !== 'needs-you') return;
    if ((await keeper.attempt('backlog/retry', { backlog, id })) instanceof Problem) return;
    keeper.events.push('tasks retried');
    console.log(`The task ${id} was retried: ${reason}`);
  }
}

export async function tasksOf(keeper: Keeper, backlog: string): Promise<TaskStatus[]> {
  return (await keeper.source.insist('backlog/list', {})).find(({ id }) => id === backlog)?.tasks ?? [];
}

/** Does what a task that needs the person asks for. */
export async function attendTask(keeper: Keeper, { session, reason }: TaskStatus): Promise<void> {
  if (!session) return;
  if (reason?.includes('Send it a message')) await keeper.send(session, 'Go on');
  else await keeper.attend(await keeper.record(session));
}
