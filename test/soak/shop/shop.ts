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
  private playing: Promise<void>[] = [];
  private isOpen = false;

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

  /** Does nothing while the stories play. */
  open(): void {
    if (this.isOpen) return;
    this.isOpen = true;
    this.playing = this.stories.map(async ({ story, random }) => {
      try {
        while (this.isOpen) await story.play(random);
      } catch (error) {
        this.stage.faults.push(describeError(error));
      }
    });
  }

  /** Lets each story come to its end. */
  async rest(): Promise<void> {
    this.isOpen = false;
    await Promise.all(this.playing);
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
