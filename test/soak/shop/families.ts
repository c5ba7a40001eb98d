/** A parent writes a file and delegates two more. The person lands all of it, at times with a flaw in it first. */
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LandResult } from '../../../src/model/landing.ts';
import type { Random } from '../../rig/random.ts';
import { attendTask, tasksOf } from './backlogs.ts';
import type { Job, Step } from './jobs.ts';
import { UNASKED } from './keeper.ts';
import { FLAW } from './repository.ts';
import { pickAgent, type Stage, type Story } from './story.ts';

export class Families implements Story {
  constructor(private readonly stage: Stage) {}

  async play(random: Random): Promise<void> {
    const { jobs, keeper, repository, landed, faults } = this.stage;
    const [parent, ...children] = [jobs.add(), jobs.add(), jobs.add()];
    parent.steps.push(...children.map((child) => delegating(child, random)));
    const { id: session } = await keeper.source.insist('session/create', {
      ...{ agent: pickAgent(random), name: parent.id, cwd: repository.path, worktree: true },
      settings: { ...UNASKED, delegate: children.length },
    });
    await keeper.seeThrough(session, parent, async () => {
      for (const task of await tasksOf(keeper, session))
        if (task.state === 'needs-you') await attendTask(keeper, task);
    });

    const squash = random.chance(0.5);
    if (random.chance(0.4)) await this.landFlawed(session, squash);
    const { outcome, commit, reason } = await this.land(session, squash);
    if (outcome !== 'landed') throw new Error(`The sound work of ${parent.id} did not land: ${reason}`);
    keeper.events.push('parents landed');

    const done = children.filter((child) => /^.* is done\./.test(jobs.resultsHeard(child)[0] ?? ''));
    landed.push({ commit, jobs: [parent, ...done] });
    for (const child of children) {
      const [prompts, results] = [jobs.promptsHeard(child).length, jobs.resultsHeard(child).length];
      const isDone = done.includes(child);
      keeper.events.push(isDone ? 'children done' : 'children failed');
      if (results !== 1)
        faults.push(`The result of ${child.id} reached its parent's model ${results} times.`);
      if (prompts > 1 || (isDone && prompts === 0))
        faults.push(`The prompt of the child ${child.id} reached a model ${prompts} times.`);
      if (child.isFinished && !(await repository.holds(child.file)))
        faults.push(`The work of the child ${child.id} is on no branch and in no worktree.`);
    }
    // Their agents would pile up, and draw the kills away from those at work.
    for (const task of await tasksOf(keeper, session))
      if (task.session) await keeper.attempt('session/stop', { session: task.session });
  }

  private async landFlawed(session: string, squash: boolean): Promise<void> {
    const { keeper } = this.stage;
    const { cwd, name } = (await keeper.record(session)).session;
    writeFileSync(join(cwd, FLAW), '');
    const { outcome, reason } = await this.land(session, squash);
    if (outcome !== 'check-failed')
      throw new Error(`The flawed work of ${name} ended as ${outcome}: ${reason}`);
    keeper.events.push('landings stopped by the check');
    rmSync(join(cwd, FLAW));
  }

  private async land(session: string, squash: boolean): Promise<LandResult> {
    const { keeper, repository } = this.stage;
    await keeper.source.insist('land/start', { session, wishes: { checks: [repository.check], squash } });
    return keeper.source.insist('land/wait', { session });
  }
}

/** A call whose answer was lost is made again, and then refused for its id. */
function delegating({ id, prompt }: Job, random: Random): Step {
  return {
    act: { server: 'reeve', mcp: 'delegate', input: { id, prompt, agent: pickAgent(random) } },
    sign: new RegExp(`Delegated\\. ${id}\\b|you have a child \\W+${id}\\b`),
  };
}
