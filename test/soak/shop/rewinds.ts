/** A session on each agent works for a turn or two. That is rewound, and half of the time brought back. */
import type { Params } from '../../../src/api/methods.ts';
import { Problem } from '../../../src/model/problem.ts';
import type { RewindPreview } from '../../../src/model/rewind.ts';
import type { Random } from '../../rig/random.ts';
import { AGENTS } from '../victims.ts';
import type { Job } from './jobs.ts';
import { UNASKED } from './keeper.ts';
import type { Stage, Story } from './story.ts';

const MOST_REFUSALS = 10;

interface Writer {
  agent: string;
  session: string;
  cwd: string;
  /** Whether the model must be given each earlier job, or must not. */
  remembers: Map<Job, boolean>;
}

export class Rewinds implements Story {
  private readonly writers = new Map<string, Writer>();

  constructor(private readonly stage: Stage) {}

  async play(random: Random): Promise<void> {
    const { keeper, repository } = this.stage;
    const writer = await this.writerOn(AGENTS[random.below(AGENTS.length)]);
    const { session, cwd, remembers } = writer;
    const before = await repository.treeOf(cwd);
    const to = (await keeper.source.insist('turn/list', { session })).length + 1;
    const jobs = [await this.write(writer)];
    if (random.chance(0.3)) jobs.push(await this.write(writer));
    const after = await repository.treeOf(cwd);
    // On a starved machine, a checkpoint can run out of time.
    const turns = (await keeper.source.insist('turn/list', { session })).slice(to - 1);
    const lack = turns.find(({ whyNoCheckpoint }) => whyNoCheckpoint)?.whyNoCheckpoint;
    if (lack) return void keeper.events.push(`turns without a checkpoint (${lack})`);

    const { conversation } = await this.rewind(writer, to, { from: after, to: before });
    keeper.events.push(conversation === 'rewound' ? 'rewinds' : 'rewinds that the agent was only told of');
    for (const job of jobs) remembers.set(job, conversation !== 'rewound');
    if (random.chance(0.5)) return;

    await this.rewind(writer, 'undo', { from: before, to: after });
    keeper.events.push('undos');
    for (const job of jobs) remembers.set(job, true);
  }

  /** Only a further turn shows what the last rewind has left of a conversation. */
  async close(): Promise<void> {
    await Promise.all([...this.writers.values()].map((writer) => this.write(writer)));
  }

  private async writerOn(agent: string): Promise<Writer> {
    const known = this.writers.get(agent);
    if (known) return known;
    const { keeper, repository } = this.stage;
    const wishes = {
      agent,
      name: `writer-${agent}`,
      cwd: repository.path,
      worktree: true,
      settings: UNASKED,
    };
    const { id } = await keeper.source.insist('session/create', wishes);
    const writer = { agent, session: id, cwd: (await keeper.record(id)).session.cwd, remembers: new Map() };
    this.writers.set(agent, writer);
    return writer;
  }

  /** Changes a file, deletes one and makes one. */
  private async write({ agent, session, remembers }: Writer): Promise<Job> {
    const { jobs, keeper, faults } = this.stage;
    const job = jobs.add();
    job.steps = [job.running(`echo ${job.name} >> diary; rm page-*; echo ${job.name} > page-${job.number}`)];
    job.onCall = ({ body }) => {
      for (const [earlier, must] of remembers) {
        if (body.includes(earlier.name) === must) continue;
        const fault = must ? 'stands, and is missing from' : 'was rewound, and is still in';
        faults.push(`${earlier.name} ${fault} what the model of ${agent} receives for ${job.name}.`);
        remembers.delete(earlier);
      }
    };
    await keeper.seeThrough(session, job);
    remembers.set(job, true);
    return job;
  }

  private async rewind(
    { agent, session, cwd }: Writer,
    to: Params<'rewind/apply'>['to'],
    trees: { from: string; to: string },
  ): Promise<RewindPreview> {
    const { keeper, repository, faults } = this.stage;
    for (let refusals = 0; ; refusals += 1) {
      // Nobody else writes there, though a turn that ended while no supervisor ran leaves that in doubt.
      const reply = await keeper.attempt('rewind/apply', { session, to, otherwise: 'restore' });
      const isRefused = reply instanceof Problem;
      const [found, due] = [await repository.treeOf(cwd), isRefused ? trees.from : trees.to];
      const what = `The rewind of ${agent} to ${to} was ${isRefused ? `refused (${reply.message})` : 'done'}`;
      if (found !== due) faults.push(`${what}, and its files are the tree ${found} in place of ${due}.`);
      if (!isRefused) return reply;
      if (refusals === MOST_REFUSALS) throw new Error(`${what} again and again.`);
      keeper.events.push('rewinds refused');
      console.log(`${what}.`);
    }
  }
}
