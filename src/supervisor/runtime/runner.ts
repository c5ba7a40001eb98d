import type { AgentEvent, OpenOptions } from '../../agents/contract.ts';
import type { Caller } from '../../api/server.ts';
import { Checkout } from '../../git/git.ts';
import type { AgentCommand, McpStatus } from '../../model/agent.ts';
import { alertsBetween } from '../../model/alert.ts';
import { LIMITS } from '../../model/limits.ts';
import { foldRecord, type OverviewChange, type SessionRecord } from '../../model/overview.ts';
import type { FullRecord } from '../../model/run.ts';
import type { CallProof } from '../../store/calls.ts';
import { StoreFailure } from '../../store/database.ts';
import type { Cancel } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';
import { stackOf } from '../../system/log.ts';
import { recordVariables } from '../environment/notices.ts';
import type { Variables } from '../environment/variables.ts';
import { applyAgentEvent } from '../step/agent-events.ts';
import { catchUp, closeIfIdle, opened, recover, wake } from '../step/link.ts';
import { reduce } from '../step/reduce.ts';
import { type Policy, type Reducer, Step } from '../step/step.ts';
import type { Origin, Surroundings } from '../step/surroundings.ts';
import { AgentLink } from './agent-link.ts';
import { openOptionsFor } from './agent-setup.ts';
import type { JobKind } from './job.ts';
import type { LiveSession, Services } from './live-session.ts';
import { originOf } from './origin.ts';
import { Reconciler, STORE_RETRY_MS } from './reconciler.ts';
import { type LimitReport, withResetTime } from './reset-time.ts';
import { hasSomethingToSave, saveStep } from './save-step.ts';
import { surroundingsOf } from './surroundings.ts';

const IDLE_CLOSE_MS = 15 * 60 * 1000;

/** All that the runtime knows of the features. */
export interface Features {
  policies: Policy[];
  jobs: JobKind[];
  /** Before the agent is opened, each may add to its options, or refuse by throwing. */
  openers: ((live: LiveSession) => Promise<Partial<OpenOptions> | undefined>)[];
}

const noteLoss: Reducer = (step) =>
  step.notice(
    'warning',
    'Some of what the agent said while the store could not be written is lost. Stop the session and resume it.',
  );

/**
 * Moves one session forward: reduce, commit, publish, and only then act. A step is synchronous
 * and never waits for the agent, so steps cannot overlap.
 */
export class Runner implements LiveSession {
  private readonly link: AgentLink;
  private readonly jobs: Reconciler;
  private cancelIdleClose: Cancel | undefined;
  /** Steps that wait for the store, or for the step under way. */
  private readonly unrecorded: Reducer[] = [];
  private cancelRetry: Cancel | undefined;
  private limitReport: LimitReport | undefined;
  private readonly awaited = new Map<() => void, (record: FullRecord) => boolean>();
  private readonly answersInMemory: Surroundings['answersInMemory'] = new Map();
  private retired = false;

  constructor(
    public record: FullRecord,
    readonly services: Services,
    private readonly features: Features,
    /** Of a session from the store, they are recovered when they are first needed. */
    private knownVariables?: Variables,
  ) {
    this.jobs = new Reconciler(features.jobs, this);
    this.link = new AgentLink({
      session: () => this.record.session,
      clock: services.clock,
      checkout: () => this.checkout(),
      open: async (given, emit) => {
        const added = await Promise.all(features.openers.map((opener) => opener(this)));
        const choice = services.catalog.choiceOf(this.record.session);
        const options = { ...openOptionsFor(this.record, choice, this.environment()), ...given };
        for (const part of added) Object.assign(options, part);
        return choice.agent.open(options, emit);
      },
      onEvent: (event, isLatest) => this.onAgentEvent(event, isLatest),
      onResult: (reducer) => this.applyInTurn(reducer),
    });
  }

  /** The record as clients get it. */
  get published(): SessionRecord {
    const { run, ...published } = this.record;
    return published;
  }

  get variables(): Variables {
    this.knownVariables ??= this.services.environments.recovered(this.record.session.id);
    return this.knownVariables;
  }

  environment(variables = this.variables): Environment {
    const { session } = this.record;
    return this.services.environments.of(session, variables, this.services.catalog.choiceOf(session));
  }

  environmentForOthers(): Environment {
    return this.services.environments.withoutProfile(this.record.session, this.variables);
  }

  /** The variables that it would have after this call. */
  variablesAfter(caller: Caller): Variables {
    const { session } = this.record;
    const { environments, catalog } = this.services;
    return environments.afterCall(session, this.variables, caller, () => catalog.choiceOf(session));
  }

  /** If it throws, the variables too stay as they were. */
  apply(reducer: Reducer, proof?: CallProof, variables = this.variables): void {
    const failure = this.recordWaiting();
    if (failure) throw failure;
    const before = this.variables;
    this.knownVariables = variables;
    try {
      const step = this.stepFor((step) => {
        recordVariables(step, before, variables);
        reducer(step);
      });
      this.commit(step, proof, step.changes);
    } catch (error) {
      this.knownVariables = before;
      throw error;
    }
    this.jobs.reconcile();
  }

  applyInTurn(reducer: Reducer): void {
    const room = LIMITS.unrecordedEvents - this.unrecorded.length;
    if (this.retired || room < 0) return;
    if (this.unrecorded.push(room > 0 ? reducer : noteLoss) === 1) this.recordWaiting();
  }

  /** Its first step under a new supervisor. `variables` become its own. */
  recover(variables?: Variables): void {
    this.knownVariables = variables ?? this.knownVariables;
    this.applyInTurn((step) => {
      if (variables) step.fingerprints = variables.fingerprints;
      recover(step);
    });
  }

  /** Like `apply`, for the step that brings a session into being. */
  create(reducer: Reducer, proof?: CallProof): void {
    const step = this.stepFor(reducer);
    step.fingerprints = this.variables.fingerprints;
    this.commit(step, proof, [{ type: 'session-added', record: step.record }]);
    this.jobs.reconcile();
  }

  effectsDone(): Promise<void> {
    return this.link.effectsDone();
  }

  effectsDoneOrSuspended(): Promise<number[] | null> {
    return this.link.effectsDoneOrSuspended();
  }

  async until(condition: (record: FullRecord) => boolean): Promise<void> {
    if (!condition(this.record)) await new Promise<void>((resolve) => this.awaited.set(resolve, condition));
  }

  /** Resolves once its run, if it has one, has its receipt. */
  runClosed(): Promise<void> {
    return this.until(({ run }) => !run);
  }

  async abandonRun(reason: string): Promise<void> {
    if (this.record.run) this.apply((step) => step.tell({ type: 'run-abandoned', reason }));
    await this.runClosed();
  }

  checkout(): Checkout {
    return new Checkout(this.record.session.cwd, this.environment());
  }

  commands(): Promise<AgentCommand[]> {
    this.apply(wake);
    return this.link.commands();
  }

  mcpStatus(): Promise<McpStatus[]> {
    this.apply(wake);
    return this.link.mcpStatus();
  }

  /** From here on, nothing that its agent says is recorded. */
  retire(): void {
    this.retired = true;
    this.cancelRetry?.();
    this.cancelIdleClose?.();
    this.jobs.stop();
  }

  origin(): Origin {
    const { ownDirectories, catalog } = this.services;
    return originOf(this.record.session, { ownDirectories, catalog, environment: this.variables.values });
  }

  private stepFor(reducer: Reducer): Step {
    const around = surroundingsOf(this, this.answersInMemory);
    return reduce(new Step(this.record, around, this.features.policies), reducer);
  }

  private commit(step: Step, proof: CallProof | undefined, news: OverviewChange[]): void {
    const { store, transcripts, grants, publish } = this.services;
    if (proof || news.length > 0 || hasSomethingToSave(step)) {
      const items = saveStep(step, this.services, this.features.jobs, proof);
      const alerts = alertsBetween(this.record, step.record);
      // It was of another account.
      if (step.session.fallbacks !== this.record.session.fallbacks) this.limitReport = undefined;
      this.record = step.record;
      if (!step.session.heldAnswers?.length) this.answersInMemory.clear();
      grants.reread([...step.uses, ...step.revokedGrants.map(({ id }) => id)]);
      for (const item of items) transcripts.committed(item);
      if (news.length > 0) publish(news);
      if (step.spendings.length > 0)
        publish([{ type: 'today', today: store.spending.dayAt(step.around.now) }]);
      for (const alert of alerts) this.services.alert(alert, step.session);
      for (const [resolve, isMet] of this.awaited)
        if (isMet(this.record) && this.awaited.delete(resolve)) resolve();
      this.restartIdleTimer();
      this.services.committed(step.session.id);
    }
    for (const effect of step.effects) this.link.run(effect);
  }

  private restartIdleTimer(): void {
    this.cancelIdleClose?.();
    if (this.record.session.link !== 'open') return;
    this.cancelIdleClose = this.services.clock.after(IDLE_CLOSE_MS, () => this.applyInTurn(closeIfIdle));
  }

  private onAgentEvent(event: AgentEvent, isLatest: () => boolean): void {
    this.jobs.hear(event);
    if (event.type === 'delta') {
      this.services.transcripts.append(this.record.session.id, event.item, event.text);
    } else if (event.type === 'rate-limit') {
      const { type, ...limit } = event;
      this.limitReport = event;
      const { agent, profile } = this.record.session;
      this.services.publish([{ type: 'rate-limit', rateLimit: { agent: profile ?? agent, ...limit } }]);
    } else if (event.type === 'opened') {
      this.applyInTurn((step) => (isLatest() ? opened : catchUp)(step, event));
    } else if (event.type === 'turn-ended') {
      const outcome = withResetTime(event.outcome, this.limitReport, this.services.clock.now());
      this.applyInTurn((step) => applyAgentEvent(step, { ...event, outcome }));
    } else {
      this.applyInTurn((step) => applyAgentEvent(step, event));
    }
  }

  /** Returns why some steps still wait, if any do. */
  private recordWaiting(): StoreFailure | undefined {
    for (let [next] = this.unrecorded; next; [next] = this.unrecorded) {
      try {
        const step = this.stepFor(next);
        this.commit(step, undefined, step.changes);
      } catch (error) {
        if (error instanceof StoreFailure) {
          this.retryLater(error);
          return error;
        }
        this.services.log(`session ${this.record.session.id}: ${stackOf(error)}`);
      }
      this.unrecorded.shift();
      this.jobs.reconcile();
    }
    return undefined;
  }

  private retryLater({ message }: StoreFailure): void {
    this.cancelRetry?.();
    this.cancelRetry = this.services.clock.after(STORE_RETRY_MS, () => this.recordWaiting());
    if (this.record.session.activity === message) return;
    // The one change that clients get although it could not be written.
    const change = {
      type: 'session-changed',
      session: this.record.session.id,
      fields: { activity: message },
    } as const;
    this.record = foldRecord(this.record, change);
    this.services.publish([change]);
  }
}
