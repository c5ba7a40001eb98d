import { checksOf, type GoalDraft } from '../../model/goal.ts';
import { describeError } from '../../model/problem.ts';
import type { Run, RunOutcome } from '../../model/run.ts';
import { StoreFailure } from '../../store/database.ts';
import type { Store } from '../../store/store.ts';
import { Alarm } from '../../system/alarm.ts';
import type { Cancel, Clock } from '../../system/clock.ts';
import { type Log, stackOf } from '../../system/log.ts';
import { checkCommands } from '../goals/commands.ts';
import type { GrantBook } from '../runtime/grant-book.ts';
import { changedPin } from '../runtime/pins.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Reducer } from '../step/step.ts';
import { currentStage, endRun, pursueRun } from './policy/index.ts';
import { receiptOf } from './receipt.ts';
import type { AnswerReader } from './schema/answer.ts';

const RETRY_MS = 1000;
const GRANTS_END = 'its run ended';

export interface ConductorDependencies {
  store: Store;
  grants: GrantBook;
  clock: Clock;
  log: Log;
  setGoal(session: string, draft: GoalDraft): Promise<unknown>;
  onClosed(run: Run): void;
}

/**
 * Sees one attempt at a run through to its receipt. It only ever looks at how the run and its session
 * stand, so a new supervisor picks up where the last one ended.
 */
export class Conductor {
  /** Resolves once the receipt is written. */
  readonly closed: Promise<void>;
  private resolveClosed = () => {};
  private readonly deadline: Alarm;
  private cancelRetry: Cancel | undefined;
  private read: AnswerReader | undefined;
  private readonly prepared: Promise<void>;
  private commandsChecked: Promise<void> | undefined;
  private hasGrants = false;
  private isLookDue = false;
  private isSettingGoal = false;
  private isClosing = false;
  private isStopped = false;

  constructor(
    private run: Run,
    private readonly runner: Runner,
    private readonly deps: ConductorDependencies,
  ) {
    const { clock } = deps;
    this.closed = new Promise((resolve) => {
      this.resolveClosed = resolve;
    });
    this.prepared = this.prepare();
    this.deadline = new Alarm(clock, () => this.notice());
    this.deadline.set(run.deadline);
    this.notice();
  }

  /** Something has changed. The step that changed it is still being committed, so the look comes after. */
  notice(): void {
    if (this.isLookDue) return;
    this.isLookDue = true;
    void this.prepared
      .finally(() => {
        this.isLookDue = false;
      })
      .then(() => this.look())
      .catch((error) => this.survive(error));
  }

  end(ending: RunOutcome): void {
    if (!this.run.ending) this.apply((step) => endRun(step, this.run, ending));
    this.notice();
  }

  /** A client that joins says anew whether to wait for a person. */
  setWait(wait: boolean): void {
    const { store } = this.deps;
    const run = { ...this.run, wait };
    store.transaction('crash', () => store.runs.save(run));
    this.run = run;
    this.notice();
  }

  stop(): void {
    this.isStopped = true;
    this.deadline.set(undefined);
    this.cancelRetry?.();
  }

  private async prepare(): Promise<void> {
    const { schema } = this.run;
    if (schema) this.read = (await import('./schema/answer.ts')).answerReader(schema);
  }

  /** In a worktree, the programs of the goal's checks can be looked for only once it is set up. */
  private async checkCommandsOnce(): Promise<void> {
    const { goal, stages, ending } = this.run;
    const { record } = this.runner;
    if (!goal || ending || stages[0]?.begun || record.session.worktree?.setup !== 'done') return;
    this.commandsChecked ??= checkCommands(checksOf(goal), record.session, this.runner.environment()).catch(
      (error) => this.end({ state: 'failed', reason: `goal: ${describeError(error)}` }),
    );
    await this.commandsChecked;
  }

  private async look(): Promise<void> {
    await this.checkCommandsOnce();
    if (this.isStopped) return;
    if (!this.run.ending) this.moveOn();
    if (this.run.ending) await this.close();
    else await this.setGoalIfDue();
  }

  private moveOn(): void {
    const { store, grants, clock } = this.deps;
    if (!this.hasGrants) {
      const given = this.run.grants.filter(({ inTask }) => inTask).map(({ grant }) => grant);
      grants.reinstate(given, GRANTS_END);
      this.hasGrants = true;
    }
    const { run } = this;
    const { session, requests } = this.runner.record;
    const isWorking = session.turn && !session.failure && requests.length === 0 && session.link !== 'stopped';
    if (isWorking && clock.now() < run.deadline) return;
    this.apply((step) => pursueRun(step, run, { turns: store.runs.turnsOf(session.id), read: this.read }));
  }

  private async setGoalIfDue(): Promise<void> {
    const { goal, goalPins, session } = this.run;
    const stage = currentStage(this.run);
    const isDue = stage?.kind === 'goal' && stage.begun && this.runner.record.session.goal === undefined;
    if (!goal || !isDue || this.isSettingGoal) return;
    const changed = changedPin({ pins: goalPins });
    if (changed) {
      const reason = `The goal pins ${changed}, which has changed since the run began. Put it back as it was.`;
      this.end({ state: 'needs-you', reason });
      return;
    }
    this.isSettingGoal = true;
    await this.deps.setGoal(session, goal).finally(() => {
      this.isSettingGoal = false;
      this.notice();
    });
  }

  private async close(): Promise<void> {
    const { store, grants, clock, onClosed } = this.deps;
    const { run, runner } = this;
    grants.revoke(({ id }) => run.grants.some(({ grant }) => grant.id === id), GRANTS_END);
    if (this.isClosing || this.isSettingGoal) return;
    this.isClosing = true;
    // A goal that was being set as the run ended has woken the session again.
    const { ending } = run;
    if (ending && runner.record.session.goal?.state === 'active')
      this.apply((step) => endRun(step, run, ending));
    await runner.effectsDone();
    if (this.isStopped) return;
    // Only now, or the end of the turn would write over it.
    if (ending?.reason) this.apply((step) => step.update({ activity: `Run ended: ${ending.reason}` }));
    const receipt = receiptOf(run, runner.record.session, store, clock.now());
    store.transaction('power-loss', () => store.runs.close(receipt));
    this.stop();
    onClosed(run);
    this.resolveClosed();
  }

  private apply(reducer: Reducer): void {
    let { run } = this;
    this.runner.apply((step) => {
      reducer(step);
      run = step.run ?? run;
    });
    this.run = run;
  }

  /** A store that cannot be written is tried again. Anything else ends the run, so that no client waits for ever. */
  private survive(error: unknown): void {
    const { clock, log } = this.deps;
    if (this.isStopped) return;
    this.isClosing = false;
    try {
      if (!(error instanceof StoreFailure) && !this.run.ending) {
        this.end({ state: 'failed', reason: describeError(error) });
        return;
      }
      if (!(error instanceof StoreFailure)) log(`run ${this.run.id}: ${stackOf(error)}`);
    } catch (further) {
      log(`run ${this.run.id}: ${stackOf(further)}`);
    }
    this.cancelRetry?.();
    this.cancelRetry = clock.after(RETRY_MS, () => this.notice());
  }
}
