/** Plays the stories side by side in one repository, each again and again, while the rounds kill. */
import { describeError } from '../../../src/model/problem.ts';
import { Random } from '../../rig/random.ts';
import type { World } from '../../rig/world.ts';
import { Backlogs } from './backlogs.ts';
import { Families } from './families.ts';
import { Jobs } from './jobs.ts';
import { judgeMain } from './judge-main.ts';
import { type InsistentSource, Keeper } from './keeper.ts';
import { Repository } from './repository.ts';
import { Rewinds } from './rewinds.ts';
import type { Stage, Story } from './story.ts';

export class Shop {
  private readonly stage: Stage;
  private readonly stories: { story: Story; random: Random }[];
  private readonly playing = new Map<Story, Promise<unknown>>();

  constructor(world: World, source: InsistentSource, seed: number, faults: string[]) {
    const jobs = new Jobs(world);
    const keeper = new Keeper(source, jobs);
    this.stage = { repository: new Repository(world), jobs, keeper, landed: [], faults };
    this.stories = [Rewinds, Backlogs, Families].map((Kind, index) => ({
      story: new Kind(this.stage),
      random: new Random(seed + index + 1),
    }));
  }

  begin(): Promise<void> {
    return this.stage.repository.create();
  }

  /** Begins each story that is not under way. One that has broken off stays so. */
  play(): void {
    const { keeper, faults } = this.stage;
    for (const { story, random } of this.stories.filter(({ story }) => !this.playing.has(story))) {
      const playing = story.play(random).then(
        () => this.playing.delete(story),
        (error) => keeper.source.isGivingUp || faults.push(describeError(error)),
      );
      this.playing.set(story, playing);
    }
  }

  /** Lets each story come to its end. */
  async rest(): Promise<void> {
    await Promise.all(this.playing.values());
  }

  /** Judges the whole run, and returns what happened in it. */
  async end(): Promise<string[]> {
    const { repository, landed, faults, keeper } = this.stage;
    await this.rest();
    for (const { story } of this.stories) await story.close?.();
    faults.push(...(await judgeMain(repository, landed)));
    return keeper.events;
  }
}
