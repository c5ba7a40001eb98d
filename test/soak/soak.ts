/** Real agents at work under a real supervisor and dashboard, one of which is killed in each round. */

import { setTimeout as sleep } from 'node:timers/promises';
import { ApiConnection } from '../../src/api/connection.ts';
import { localRoute } from '../../src/api/route.ts';
import type { Scene } from '../../src/demo/model/script.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import { untilEnded } from '../../src/supervisor/home/ended.ts';
import { findProcess } from '../../src/system/process-table.ts';
import { Random } from '../rig/random.ts';
import type { World } from '../rig/world.ts';
import { Dashboard } from './dashboard.ts';
import { Evidence } from './evidence.ts';
import { judgeApprovals, judgeDecisions, judgeMessages, type Kill, readLedger } from './judge.ts';
import { MOMENTS, momentsOf } from './moments.ts';
import { isTalker, Person } from './person.ts';
import { InsistentSource } from './shop/keeper.ts';
import { Shop } from './shop/shop.ts';
import { AGENTS, kill, pidsOf, SHUTDOWNS, type Shutdown, sparesTalkers } from './victims.ts';

const ROUND_MS = 1500;
const ACT_MS = 80;
const MOST_CHANGES = 6;
const CHANGES_MS = 500;
const AIM_MS = 3000;
const REST_MS = 300_000;

export class Soak {
  readonly faults: string[] = [];
  readonly shop: Shop;
  /** What the stories were in the middle of, whenever a supervisor was ended. */
  private readonly hits: string[] = [];
  private readonly kills: Kill[] = [];
  private readonly source: InsistentSource;
  private readonly evidence: Evidence;
  private readonly person: Person;
  private readonly dashboard: Dashboard;
  /** Apart from the person's, whose number of draws depends on timing. */
  private readonly fate: Random;
  private readonly acts: Promise<unknown>[] = [];
  private judgedVerdicts = 0;

  constructor(
    private readonly world: World,
    scenes: Record<string, Scene>,
    seed: number,
  ) {
    this.source = new InsistentSource({ ...localRoute(world.env), dial: () => dial(world) });
    this.evidence = new Evidence(world, scenes);
    this.person = new Person(this.source, this.evidence, new Random(~seed));
    this.dashboard = new Dashboard(world);
    this.fate = new Random(seed);
    this.shop = new Shop(world, this.source, seed, this.faults);
  }

  async begin(): Promise<void> {
    await this.shop.begin();
    for (const agent of AGENTS)
      await this.source.call('session/create', { agent, name: agent, cwd: this.world.project });
    await this.turnInEach();
  }

  /** Calls are not waited for, so that the kill can fall in the middle of one. */
  async round(): Promise<void> {
    const victim = this.fate.pick(['supervisor', 'dashboard', this.fate.pick(AGENTS)] as const);
    const shutdown = victim === 'supervisor' && this.fate.pick([undefined, undefined, ...SHUTDOWNS]);
    const end = performance.now() + this.fate.below(ROUND_MS);
    const [changes, choice] = [1 + this.fate.below(MOST_CHANGES), this.fate.below(60)];
    const aims = victim === 'supervisor' ? MOMENTS.filter(() => this.fate.chance(0.3)) : [];
    this.shop.play();
    this.acts.push(this.dashboard.type(() => this.evidence.newMessage()));
    while (performance.now() < end) {
      this.acts.push(this.person.act());
      await sleep(ACT_MS);
    }
    // A victim that is not running is waited for, or one that starts slowly would seldom be hit at work.
    let pids = pidsOf(this.world, victim);
    for (; pids.length === 0; pids = pidsOf(this.world, victim)) {
      if (performance.now() > end + REST_MS) throw new Error(`The ${victim} does not start again.`);
      this.acts.push(this.person.act());
      await sleep(ACT_MS);
    }
    this.acts.push(this.person.actEverywhere());
    await (aims.length > 0 ? this.atMoment(aims) : this.afterChanges(changes));
    const pid = pids[choice % pids.length];
    if (victim === 'supervisor' && shutdown !== 'restart') this.hits.push(...this.moments());
    const spares = sparesTalkers(this.world, victim, pid);
    if (pid && shutdown) await this.shutDown(shutdown, pid);
    else if (pid && kill(pid)) this.kills.push({ victim, at: performance.now(), sparesTalkers: spares });
    if (victim === 'dashboard') await this.dashboard.reopen();
  }

  /** Lets the talkers' work end. Without this, a session that hangs would be freed by some later kill, unnoticed. */
  async rest(): Promise<void> {
    await Promise.all(this.acts.splice(0));
    const deadline = performance.now() + REST_MS;
    while (!(await this.isAtRest())) {
      if (performance.now() > deadline) {
        const restless = this.person.records.filter((record) => !isAtRest(record));
        throw new Error(`These sessions do not come to rest: ${JSON.stringify(restless, null, 2)}`);
      }
      await Promise.all(this.person.records.map((record) => this.person.attend(record)));
      await sleep(ACT_MS);
    }
    await this.dashboard.untilTalkersIdle();
    const verdicts = this.person.verdicts.slice(this.judgedVerdicts);
    this.judgedVerdicts += verdicts.length;
    const sessions = this.person.records.map(({ session }) => session);
    this.faults.push(...judgeApprovals(verdicts, sessions, this.kills, this.evidence));
  }

  /** Judges the whole run, and returns its counts. */
  async end(): Promise<string> {
    const [events] = await Promise.all([this.shop.end(), this.turnInEach()]);
    const lists = this.person.records.map(({ session }) =>
      this.source.call('message/list', { session: session.id }),
    );
    const messages = (await Promise.all(lists)).flat().filter(({ from }) => !from);
    const ledger = await readLedger(this.source);
    this.faults.push(
      ...judgeMessages(messages, this.person, this.evidence),
      ...judgeDecisions(ledger, this.person, this.evidence),
    );
    return [
      `Ended: ${tally(this.kills.map(({ victim }) => victim))}.`,
      `The supervisor was ended while: ${tally(this.hits)}.`,
      `In the shop: ${tally(events)}.`,
      `Messages: ${tally(messages.map(({ delivery }) => delivery))}. Acknowledged to a caller: ${this.person.acknowledgedMessages.length}.`,
      `Requests: ${tally(ledger.map(({ decision }) => decision))}. Commands run: ${this.evidence.ran().length}.`,
    ].join('\n');
  }

  async stop(): Promise<void> {
    this.source.isGivingUp = true;
    this.source.close();
    await this.dashboard.pty.close();
    const { exitCode, stderr } = await this.world.reeve(['daemon', 'stop']);
    if (exitCode !== 0) this.faults.push(`reeve daemon stop failed: ${stderr}`);
    for (const { pid, command } of this.world.processes())
      this.faults.push(`Process ${pid} is left after reeve daemon stop: ${command}`);
  }

  /** The person goes on working meanwhile. A restart that waits excuses no loss. */
  private async shutDown(how: Shutdown, pid: number): Promise<void> {
    let isOver = false;
    const command = async (words: string) => {
      const { exitCode, stderr, stdout } = await this.world.reeve(words.split(' '));
      if (exitCode !== 0) this.faults.push(`reeve ${words} failed: ${stderr}${stdout}`);
    };
    const signal = async () => {
      const supervisor = findProcess(pid);
      process.kill(pid, 'SIGTERM');
      await untilEnded(supervisor);
    };
    const endAndGoOn = async () => {
      await (how === 'SIGTERM' ? signal() : command(`daemon ${how}`));
      // Only a restart that waits pauses no turn.
      if (how !== 'restart') await command('resume --all');
    };
    const ending = endAndGoOn().finally(() => {
      isOver = true;
    });
    for (const deadline = performance.now() + REST_MS; !isOver; await sleep(ACT_MS)) {
      if (performance.now() > deadline) throw new Error(`The ${how} does not end.`);
      this.acts.push(...this.person.records.map((record) => this.person.attend(record)));
    }
    await ending;
    this.kills.push({ victim: how, at: performance.now() });
  }

  /** The supervisor tells of a change between committing it and acting on it, where a kill does most harm. */
  private afterChanges(count: number): Promise<void> {
    let left = count;
    return this.afterChange(() => --left === 0, CHANGES_MS);
  }

  /** The talkers are kept busy meanwhile. */
  private async atMoment(aims: string[]): Promise<void> {
    const acting = setInterval(() => this.acts.push(this.person.act()), ACT_MS);
    await this.afterChange(() => this.moments().some((moment) => aims.includes(moment)), AIM_MS);
    clearInterval(acting);
  }

  private moments(): string[] {
    return momentsOf(this.source.state.overview?.records ?? []);
  }

  private afterChange(isDue: () => boolean, limitMs: number): Promise<void> {
    return new Promise((resolve) => {
      const unsubscribe = this.source.subscribe(() => isDue() && finish());
      const timer = setTimeout(finish, limitMs);
      function finish(): void {
        unsubscribe();
        clearTimeout(timer);
        resolve();
      }
    });
  }

  private async turnInEach(): Promise<void> {
    for (const { session } of this.person.records) await this.person.send(session.id);
    await this.rest();
  }

  private async isAtRest(): Promise<boolean> {
    const overview = await this.source.call('overview/read', {}).catch(() => null);
    return overview?.records.filter(isTalker).every(isAtRest) ?? false;
  }
}

/** As any client does, it starts a supervisor if none runs, and so races the dashboard. */
async function dial(world: World) {
  const running = await ApiConnection.open(world.env);
  if (running) return running;
  await world.reeve(['daemon', 'start']);
  return ApiConnection.open(world.env);
}

function isAtRest({ session, outbox }: SessionRecord): boolean {
  const isSettled = outbox.every(({ delivery }) => delivery === 'uncertain' || delivery === 'failed');
  return session.state === 'idle' && session.link !== 'opening' && isSettled;
}

function tally(names: string[]): string {
  const count = (name: string) => names.filter((other) => other === name).length;
  return [...new Set(names)].map((name) => `${count(name)} ${name}`).join(', ');
}
