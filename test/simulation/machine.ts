/** The real supervisor and store, on a machine whose time, disk and crashes are moved by the simulation. */

import { join } from 'node:path';
import type { Agent } from '../../src/agents/contract.ts';
import { unavailableAgent } from '../../src/agents/unavailable.ts';
import { METHODS, type Method, parseParams } from '../../src/api/methods.ts';
import type { Handlers } from '../../src/api/server.ts';
import { TooLarge } from '../../src/checkpoints/survey.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { Config } from '../../src/config/schema.ts';
import { foldOverview, type Overview } from '../../src/model/overview.ts';
import { Problem } from '../../src/model/problem.ts';
import type { Survives } from '../../src/store/database.ts';
import { openStore, type Store } from '../../src/store/store.ts';
import { offerDelegation } from '../../src/supervisor/delegation/opener.ts';
import { FEATURES } from '../../src/supervisor/features.ts';
import { createHandlers } from '../../src/supervisor/handlers.ts';
import { type Shutdown, shutDown } from '../../src/supervisor/restart/shut-down.ts';
import type { Supervisor } from '../../src/supervisor/runtime/supervisor.ts';
import type { Environment } from '../../src/system/environment.ts';
import { supervisorIn } from '../rig/in-process.ts';
import { manualClock } from '../rig/puppet.ts';
import { recordsIn } from '../rig/stored.ts';
import type { MadeUpGit } from './backlog/made-up-git.ts';
import { type Circumstances, Line } from './line.ts';
import { MadeUpFiles } from './made-up-files.ts';

/** Fewer than its backlogs and children could keep at work. */
export const MAX_PARALLEL = 2;
const CONFIG = Config.parse({ backlog: { max_parallel: MAX_PARALLEL } });
const gitFailed = () => new Problem('failed', 'git failed');
const diskFull = () => Object.assign(new Error('database or disk is full'), { code: 'SQLITE_FULL' });

export const AGENTS = Object.entries({
  'server-steers': { survivesCrash: true, steer: true, enforcement: 'sandbox' },
  'server-waits': { survivesCrash: true, steer: false, enforcement: 'asking' },
  'child-steers': { survivesCrash: false, steer: true, enforcement: 'asking', denialReason: true },
  'child-waits': { survivesCrash: false, steer: false, enforcement: 'asking' },
} as const);

/** One supervisor process. Once it is dead its code may run on, and can reach nothing. */
interface Life {
  isAlive: boolean;
  /** The ids of the calls that it has yet to answer. */
  underWay: Set<string>;
  /** In order, rather than by a crash. */
  hasEnded?: boolean;
  /** The values of variables, if it has ended by a restart. */
  handedOver?: string[];
}

export interface Surroundings extends Omit<Circumstances, 'survives'> {
  /** The variables of whichever shell starts the next supervisor. */
  startingShell?(): Environment;
  /** `waited` is whether a restart has waited for a good moment. */
  onShutdown?(how: Shutdown, waited: boolean): void;
  onReboot?(wasRestart: boolean): void;
}

/** They only ask git and write files, which would take a good part of each run. */
const DISK_JOBS = ['change-count', 'session-folders'];
const SIMULATED = {
  ...FEATURES,
  jobs: FEATURES.jobs.filter(({ name }) => !DISK_JOBS.includes(name)),
  // These agents start no server for their tools: they call its methods themselves.
  openers: FEATURES.openers.filter((opener) => opener !== offerDelegation),
};

export class Machine {
  readonly clock = manualClock();
  readonly store: Store;
  readonly lines = new Map<string, Line>();
  /** The chance that a checkpoint takes until a later move. */
  checkpointLag = 0;
  readonly checkpoints = new MadeUpFiles(() => {
    if (!this.around.random.chance(this.checkpointLag)) this.checkpoints.pending.pop()?.settle();
  });
  /** What the directory has that needs the person's trust. */
  repositorySettings: string[] = [];
  /** What the supervisor logged or threw, other than a refusal. */
  readonly errors: string[] = [];
  /** How many moments there have been at which it could crash, and the one at which it will. */
  moments = 0;
  crashAt = Infinity;
  /** Writes that succeed before the disk is full. */
  room = Infinity;
  commits = 0;
  shutdowns = 0;
  /** A write has failed since the supervisor last had time to try again. */
  isBehind = false;
  /** The person has stopped a supervisor, which could record that, and has asked for nothing since. */
  isStopped = false;
  supervisor: Supervisor;
  /** What a client knows that has folded every change since its snapshot. */
  view: Overview;
  private life: Life = { isAlive: true, underWay: new Set() };
  handlers: Handlers;
  private ids = 0;
  private timers = 0;
  private isRestartForced = false;

  constructor(
    private readonly home: string,
    readonly cwd: string,
    private readonly around: Surroundings,
    /** Without it, the directory is in no repository. */
    readonly git?: MadeUpGit,
  ) {
    this.store = openStore(join(home, 'store.db'));
    this.boot();
  }

  get isAlive(): boolean {
    return this.life.isAlive;
  }

  crash(moment: string): void {
    this.around.note(`CRASH ${moment}`);
    this.life.isAlive = false;
  }

  /** It ends some steps later, unless it crashes first. */
  async shutDown(how: Shutdown, now = true): Promise<void> {
    const { life, supervisor } = this;
    if (supervisor.phase === 'ending') return;
    if (how !== 'restart') return this.end(life, how);
    this.isRestartForced = now;
    try {
      const { values } = await this.handlers['restart/hand-over']({ now }, { environment: undefined });
      if (life.hasEnded) life.handedOver = values;
    } catch (error) {
      if (!(error instanceof Problem)) this.errors.push(`restart: ${error.stack}`);
    }
  }

  private async end(life: Life, how: Shutdown): Promise<void> {
    const { supervisor } = this;
    if (!life.isAlive) return;
    this.around.onShutdown?.(how, !this.isRestartForced);
    this.around.note(`SHUTDOWN by ${how}`);
    this.shutdowns += 1;
    await shutDown(supervisor, how);
    if (!life.isAlive) return;
    this.around.note('the supervisor ends');
    life.isAlive = false;
    life.hasEnded = true;
    this.isStopped ||= how === 'stop' && !this.isBehind;
    if (how !== 'restart') for (const line of this.lines.values()) line.kill();
  }

  /** Returns whether one was under way. */
  settleCheckpoint(mayFail: boolean): boolean {
    const { random, note } = this.around;
    const pending = this.checkpoints.pending.shift();
    if (!pending) return false;
    const errors = [gitFailed(), gitFailed(), new TooLarge('9 files')];
    const error = mayFail && random.chance(0.2) ? random.pick(errors) : undefined;
    note(`a checkpoint of ${pending.session} ${error ? `fails: ${error.message}` : 'is taken'}`);
    pending.settle(error);
    return true;
  }

  reboot(): void {
    this.checkpoints.pending.length = 0;
    this.git?.supervisorDied();
    for (const line of this.lines.values()) line.supervisorDied();
    const { handedOver } = this.life;
    this.around.onReboot?.(handedOver !== undefined);
    this.life = { isAlive: true, underWay: new Set() };
    this.boot(handedOver);
  }

  /** Calls as the server does. `onDone` hears only of a first success that reached the client. */
  async call(
    method: Method,
    params: object,
    callId: string,
    onDone: (result) => void,
    environment?: Environment,
  ): Promise<void> {
    const { life } = this;
    if (life.underWay.has(callId) || this.store.calls.resultOf(callId) || this.supervisor.phase === 'ending')
      return;
    this.isStopped = false;
    life.underWay.add(callId);
    try {
      const caller = { callId, environment, environmentUse: METHODS[method].environment };
      const result = await this.handlers[method](parseParams(method, params), caller);
      if (life.isAlive) onDone(result);
    } catch (error) {
      if (!life.isAlive) return;
      this.around.note(`${callId} is refused: ${error}`);
      if (!(error instanceof Problem)) this.errors.push(`${method}: ${error.stack}`);
    } finally {
      life.underWay.delete(callId);
    }
  }

  private boot(inheritedValues?: string[]): void {
    const { life, clock, home } = this;
    const paths = resolvePaths({ REEVE_HOME: home });
    const agents = AGENTS.map(([name, capabilities]) => this.agent(life, name, capabilities));
    this.supervisor = supervisorIn(
      paths,
      agents,
      {
        store: { ...this.store, transaction: (survives, work) => this.write(life, survives, work) },
        features: SIMULATED,
        ownDirectories: [home],
        checkpoints: this.checkpoints.reachedBy((moment) => life.isAlive && this.survives(moment)),
        environment: this.around.startingShell?.() ?? {},
        inheritedValues,
        ...(this.git && { runGit: this.git.runner((moment) => life.isAlive && this.survives(moment)) }),
        subscribers: {
          overviewChanged: (changes) => {
            if (life.isAlive) this.view = changes.reduce(foldOverview, this.view);
          },
          transcriptChanged() {},
          draftsChanged() {},
        },
        clock: { now: clock.now, after: (ms, callback) => this.after(life, ms, callback) },
        log: (text) => life.isAlive && !text.includes(diskFull().message) && this.errors.push(text),
        newId: () => `id${String(++this.ids).padStart(4, '0')}`,
      },
      () => CONFIG,
    );
    this.handlers = createHandlers(this.supervisor, (how) => this.end(life, how));
    this.view = this.supervisor.overview(recordsIn(this.store).map(({ run, ...published }) => published));
    void this.supervisor.recover();
    // A child whose parent was narrowed just before the crash follows as it wakes.
    for (const { session } of this.view.records) if (session.parent) this.supervisor.runners.get(session.id);
    const { moments, timers } = this;
    this.supervisor.runners.all();
    if (this.moments !== moments || this.timers !== timers)
      this.errors.push('A session that was left dormant had something to do.');
  }

  private after(life: Life, milliseconds: number, callback: () => void) {
    this.timers += 1;
    return this.clock.after(milliseconds, () => life.isAlive && callback());
  }

  private survives(moment: string): boolean {
    if (this.isAlive && ++this.moments === this.crashAt) this.crash(moment);
    return this.isAlive;
  }

  /** A write that fails does so at its very end, so that the store has all of it to take back. */
  private write<T>(life: Life, survives: Survives, work: () => T): T {
    const result = this.store.transaction(survives, () => {
      if (!life.isAlive) throw diskFull();
      const written = work();
      if (!this.survives('before a commit')) throw diskFull();
      if (this.room-- > 0) return written;
      this.around.note('a write fails');
      this.isBehind = true;
      throw diskFull();
    });
    this.commits += 1;
    this.survives('after a commit');
    return result;
  }

  private agent(life: Life, name: string, particular: Partial<Agent['capabilities']>): Agent {
    const blank = unavailableAgent(name, '');
    const capabilities = { ...blank.capabilities, compact: true, ...particular };
    const around = { ...this.around, survives: (moment: string) => this.survives(moment) };
    return {
      ...blank,
      capabilities,
      options: ['model'],
      locate: () => name,
      untrustedSettings: () => this.repositorySettings,
      open: (options, emit) => {
        if (!life.isAlive) return new Promise(() => {});
        const { session, cwd } = options;
        const line = this.lines.get(session) ?? new Line(session, cwd, capabilities, around);
        this.lines.set(session, line);
        if (line.isConnected) this.errors.push(`${session} was opened while it was open.`);
        return line.open(options, emit);
      },
    };
  }
}
