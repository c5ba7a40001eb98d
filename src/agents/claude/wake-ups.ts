/**
 * Claude Code's wake-ups and cron jobs. Only its model can delete a job, so one that the person calls off is
 * stopped each time that it fires, before the model hears of it. Jobs come back with a resumed conversation.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { BackgroundTask } from '../../model/background.ts';
import type { Clock } from '../../system/clock.ts';
import { readJson } from '../../system/files.ts';

export const SCHEDULING_TOOLS = ['CronCreate', 'CronDelete', 'ScheduleWakeup'];
export const STORED_JOBS = '.claude/scheduled_tasks.json';

/** It stands for the one pending `ScheduleWakeup`, whose result names no id. */
const LOOP = 'loop-';
const MOST_RECORDED = 1000;
const DUE_WITHIN_MS = 5000;
/** Claude Code cuts a long prompt where it lists it. */
const COMPARED_LENGTH = 900;

const Job = z.object({
  id: z.string(),
  prompt: z.string(),
  recurring: z.boolean().default(false),
  loop: z.boolean().optional(),
  next_fire_at: z.number().nullish(),
});
const Jobs = z.array(Job).catch([]);
const Stored = z.object({ tasks: Jobs });
const Request = z.object({ id: z.string().optional(), prompt: z.string().default('') }).catch({ prompt: '' });
const Created = z.object({ id: z.string(), recurring: z.boolean(), nextFireAt: z.number().optional() });
const Scheduled = z.object({ scheduledFor: z.number(), stopped: z.boolean().optional() });

interface Surroundings {
  /** Null where the stored jobs may not run. */
  trustedDirectory: string | null;
  /** Holds the ids of those that were called off, in any session, as a fork brings its jobs along. */
  file: string;
  clock: Clock;
  onChange(): void;
}

export class WakeUps {
  private jobs: BackgroundTask[] = [];
  private calledOff: string[];

  constructor(private readonly around: Surroundings) {
    this.calledOff = this.recorded;
  }

  get pending(): BackgroundTask[] {
    return this.jobs.filter(({ id }) => !this.calledOff.includes(id));
  }

  /** Takes Claude Code's whole list, which leaves out the jobs that are stored in the directory. */
  replace(listed: unknown): void {
    const { trustedDirectory: directory } = this.around;
    const stored = directory ? readJson(join(directory, STORED_JOBS), Stored)?.tasks : [];
    this.set([...Jobs.parse(listed), ...(stored ?? [])].map(taskOf));
  }

  /** An interrupted or failed turn ends with no list. */
  afterTool(tool: string, input: unknown, response: unknown): void {
    const { id, prompt } = Request.parse(input);
    const created = Created.safeParse(response).data;
    const scheduled = Scheduled.safeParse(response).data;
    if (tool === 'CronDelete') this.set(this.jobs.filter((job) => job.id !== id));
    else if (created)
      this.set([...this.jobs, taskOf({ ...created, prompt, next_fire_at: created.nextFireAt })]);
    else if (scheduled) {
      const next = taskOf({
        id: '',
        prompt,
        recurring: false,
        loop: true,
        next_fire_at: scheduled.scheduledFor,
      });
      this.calledOff = this.calledOff.filter((known) => known !== next.id);
      this.set([
        ...this.jobs.filter((job) => !job.id.startsWith(LOOP)),
        ...(scheduled.stopped ? [] : [next]),
      ]);
    }
  }

  callOff(ids: string[]): void {
    this.calledOff.push(...ids);
    const lasting = ids.filter((id) => !id.startsWith(LOOP));
    if (lasting.length > 0) {
      const recorded = [...this.recorded, ...lasting].slice(-MOST_RECORDED);
      writeFileSync(this.around.file, JSON.stringify(recorded), { mode: 0o600 });
    }
    this.around.onChange();
  }

  /** Whether the job that fires with this prompt may start a turn. Claude Code does not say which it is. */
  fire(prompt: string): boolean {
    const isDue = ({ at }: BackgroundTask) => (at ?? 0) <= this.around.clock.now() + DUE_WITHIN_MS;
    const named = this.jobs.filter(
      ({ text }) => text.slice(0, COMPARED_LENGTH) === prompt.slice(0, COMPARED_LENGTH),
    );
    // It rewrites some prompts as they fire.
    const likely =
      [named.filter(isDue), named, this.jobs.filter(isDue)].find((jobs) => jobs.length > 0) ?? [];
    const live = likely.find(({ id }) => !this.calledOff.includes(id));
    const fired = live ?? likely[0];
    if (!fired) return true;
    this.set(
      this.jobs.flatMap((job) => (job !== fired ? job : job.repeats ? { ...job, at: undefined } : [])),
    );
    return live !== undefined;
  }

  private get recorded(): string[] {
    return readJson(this.around.file, z.array(z.string())) ?? [];
  }

  private set(jobs: BackgroundTask[]): void {
    this.jobs = jobs;
    this.around.onChange();
  }
}

function taskOf({ id, prompt, recurring, loop, next_fire_at: next }: z.infer<typeof Job>): BackgroundTask {
  const at = next ? Math.round(next) : undefined;
  return { id: loop ? `${LOOP}${at}` : id, kind: 'wake-up', text: prompt, at, repeats: recurring };
}
