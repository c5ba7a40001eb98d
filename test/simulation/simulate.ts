/** One run: random moves of the person, the agents and the machine, and then calm until all is at rest. */
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { inboxOf } from '../../src/model/overview.ts';
import { Random } from '../rig/random.ts';
import { Evening } from './backlog/evening.ts';
import { MadeUpGit } from './backlog/made-up-git.ts';
import { Day } from './everyday/day.ts';
import { Machine } from './machine.ts';
import { Person, SHELLS } from './person.ts';
import { Promises } from './promises.ts';
import { seal } from './seal.ts';

const STEPS = 90;
const BACKLOG_STEPS = 200;
const MOST_STEPS_TO_REST = 1500;
const WAITS_MS = [20, 1000, 1000, 70_000, 20 * 60_000];
const IN_MEMORY = existsSync('/dev/shm') ? '/dev/shm' : tmpdir();

export interface Plan {
  seed: number;
  /** The one moment at which the supervisor crashes, or 0 for none. Without it, crashes come at random. */
  crashAt?: number;
  steps?: number;
  /** In a made-up repository, with backlogs, landings and children. */
  backlog?: boolean;
}

export interface Outcome {
  /** Names the promise, and says how to replay the run. */
  failure: string | undefined;
  trace: string[];
  /** How many moments it had at which a crash was possible. */
  moments: number;
}

export async function simulate(plan: Plan): Promise<Outcome> {
  const root = mkdtempSync(join(IN_MEMORY, 'reeve-simulation-'));
  const unseal = seal();
  try {
    const [home, cwd] = [join(root, 'home'), join(root, 'work')];
    for (const directory of [home, cwd]) mkdirSync(directory);
    const { failure, trace, moments } = await new Run(plan, home, cwd).play();
    // The directory is part of a request's digest.
    const steady = (line: string) => line.replaceAll(root, '').replace(/"[\da-f]{64}"/, '"…"');
    return { failure, moments, trace: trace.map(steady) };
  } finally {
    unseal();
    rmSync(root, { recursive: true });
  }
}

/** The run without a crash, and then once for each of its moments with a crash just there. */
export async function sweepCrashes(plan: Plan): Promise<Outcome[]> {
  const unharmed = await simulate({ ...plan, crashAt: 0 });
  const outcomes = [unharmed];
  for (let crashAt = 1; crashAt <= unharmed.moments; crashAt++)
    outcomes.push(await simulate({ ...plan, crashAt }));
  return outcomes;
}

class Run {
  private readonly trace: string[] = [];
  private readonly random: Random;
  private readonly machine: Machine;
  private readonly person: Person;
  private readonly promises: Promises;
  private readonly evening: Evening | undefined;
  private readonly day: Day | undefined;

  constructor(
    private readonly plan: Plan,
    home: string,
    cwd: string,
  ) {
    const random = new Random(plan.seed);
    const note = (text: string) => void this.trace.push(text);
    this.random = random;
    const git = plan.backlog ? new MadeUpGit(cwd, random, note) : undefined;
    this.machine = new Machine(
      home,
      cwd,
      {
        random,
        note,
        onOutgoing: (session, outgoing) => {
          this.promises.onOutgoing(session, outgoing);
          this.evening?.onOutgoing(session, outgoing);
          this.day?.onOutgoing(session, outgoing);
        },
        startingShell: () => (git ? {} : (random.pick(SHELLS) ?? {})),
        onOpen: (options) => this.day?.onOpen(options),
        onCut: (session) => this.day?.restarts.onCut(session),
        onShutdown: (how, waited) => this.day?.restarts.onShutdown(how, waited),
        onReboot: (wasRestart) => this.day?.onReboot(wasRestart),
        onWork: (session, directory) => git?.edit(session, directory),
      },
      git,
    );
    this.machine.crashAt = plan.crashAt ?? Infinity;
    this.person = new Person(this.machine, random, note);
    this.promises = new Promises(this.machine, this.person);
    const scene = { machine: this.machine, person: this.person, promises: this.promises, random, note };
    if (git) this.evening = new Evening({ ...scene, git });
    else this.day = new Day(scene);
  }

  async play(): Promise<Outcome> {
    const { seed, crashAt, backlog, steps = backlog ? BACKLOG_STEPS : STEPS } = this.plan;
    const { machine, promises, random } = this;
    // Runs differ in their weather: a fault that is always near hides what only a long calm reaches.
    const [faults, lag] = [random.pick([0.3, 1, 3]) ?? 1, random.pick([0.1, 0.4, 0.8]) ?? 0];
    machine.checkpointLag = random.pick([0, 0.3, 1]) ?? 0;
    for (let step = 0; step < steps && !promises.broken; step++)
      await this.step(() => this.move(faults, lag));
    const { moments } = machine;
    if (!promises.broken) await this.comeToRest();
    machine.store.close();
    const flags = Object.entries({ seed, 'crash-at': crashAt, steps: this.plan.steps })
      .flatMap(([flag, value]) => (value === undefined ? [] : `--${flag} ${value}`))
      .concat(backlog ? '--backlog' : [])
      .join(' ');
    const failure = promises.broken && `${promises.broken} Replay it: npm run simulate -- --runs 1 ${flags}`;
    return { failure, trace: this.trace, moments };
  }

  private async step(move: () => void): Promise<void> {
    const { machine } = this;
    // Tasks and landings are ordered by their times, and edits are given to turns by theirs.
    machine.clock.advance(1);
    move();
    await setImmediate();
    while (!machine.isAlive) {
      machine.reboot();
      await setImmediate();
    }
    const shown = machine.view.records.map(({ session: { id, state, link, turn }, outbox }) => {
      const messages = outbox.map((message) => `${message.id}:${message.delivery}`);
      return `${id} ${state}, link ${link}, turn ${turn?.phase ?? 'none'} [${messages}]`;
    });
    this.trace.push(`  = ${shown.join(' | ')}`);
    this.day?.afterStep();
    this.promises.afterStep();
    this.evening?.afterStep();
  }

  private move(faults: number, lag: number): void {
    const { machine, random, evening } = this;
    const line = evening ? evening.pickLine() : random.pick([...machine.lines.values()]);
    const crashes = this.plan.crashAt === undefined ? faults : 0;
    const agentMoves = () => {
      if (line?.isConnected || line?.conversation.turn) line.conversation.move();
      if (!random.chance(lag)) line?.deliver();
    };
    random.act([
      [evening ? 8 : 30, () => this.person.move()],
      [evening ? 90 : 0, () => evening?.move(line)],
      [this.day?.weight ?? 0, () => this.day?.move(line)],
      [30, agentMoves],
      [15, () => line?.deliver(1 + random.below(4))],
      [15, () => line?.advanceCall()],
      [machine.checkpoints.pending.length > 0 ? 25 : 0, () => machine.settleCheckpoint(true)],
      [3, () => this.wait(random.pick(WAITS_MS) ?? 0)],
      [faults, () => line?.disconnect()],
      [crashes / 2, () => machine.crash('between steps')],
      [crashes, () => void machine.shutDown(random.pick(['stop', 'signal', 'restart'] as const) ?? 'stop')],
      [crashes, () => this.person.resumeAll()],
      [crashes * 2, () => Object.assign(machine, { crashAt: machine.moments + 1 + random.below(8) })],
      [machine.room === Infinity ? faults : 0, () => Object.assign(machine, { room: random.below(3) })],
      [machine.room < 0 ? 25 : 0, () => Object.assign(machine, { room: Infinity })],
    ]);
  }

  private wait(milliseconds: number): void {
    const { machine } = this;
    const isFull = machine.room !== Infinity;
    // A full disk is tried again every second, which over a long wait shows nothing new.
    const span = isFull ? Math.min(milliseconds, 2000) : milliseconds;
    this.trace.push(`${span} ms pass`);
    if (!isFull && span >= 1000) machine.isBehind = false;
    machine.clock.advance(span);
  }

  private async comeToRest(): Promise<void> {
    const { machine, promises } = this;
    this.trace.push('The faults end.');
    Object.assign(machine, { room: Infinity, crashAt: Infinity });
    await this.step(() => this.wait(1000));
    const lastMoves = this.evening?.lastMoves() ?? [];
    let calmSteps = 0;
    for (let step = 0; calmSteps < 2 && !promises.broken; step++) {
      promises.expect(step < MOST_STEPS_TO_REST, 'bounded', 'it never comes to rest');
      const { commits } = machine;
      let hasMoved = false;
      await this.step(() => {
        hasMoved = this.moveCalmly();
        const last = hasMoved || machine.supervisor.phase === 'ending' ? undefined : lastMoves.shift();
        hasMoved ||= last !== undefined;
        if (last) last();
        else if (!hasMoved) this.wait(10 * 60_000);
      });
      calmSteps = hasMoved || machine.commits > commits ? 0 : calmSteps + 1;
    }
    promises.atRest();
    this.evening?.atRest();
    this.day?.atRest();
  }

  /** Returns whether anyone had something left to do. */
  private moveCalmly(): boolean {
    if (this.machine.settleCheckpoint(false) || this.machine.git?.settle()) return true;
    for (const line of this.machine.lines.values()) {
      line.isRough = false;
      if (line.conversation.background.length > 0) line.conversation.leaveRunning([]);
      if (line.isQuiet && !line.conversation.work()) continue;
      line.flow();
      return true;
    }
    const [request] = inboxOf(this.machine.view);
    if (request) this.person.decide(request);
    return request !== undefined;
  }
}
