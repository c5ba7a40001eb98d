import type { AgentEvent } from '../../agents/contract.ts';
import type { Caller } from '../../api/server.ts';
import { Checkout } from '../../git/git.ts';
import type { AgentCommand } from '../../model/agent.ts';
import { alertsBetween } from '../../model/alert.ts';
import { LIMITS } from '../../model/limits.ts';
import { foldRecord, type OverviewChange, type SessionRecord } from '../../model/overview.ts';
import type { RequestContent } from '../../model/request.ts';
import type { CallProof } from '../../store/calls.ts';
import { StoreFailure } from '../../store/database.ts';
import type { Cancel } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';
import { stackOf } from '../../system/log.ts';
import { recordVariables } from '../environment/notices.ts';
import { lostNames, type Variables } from '../environment/variables.ts';
import { GoalAttendant } from '../goals/jobs.ts';
import { pickAnswer } from '../grants/jobs.ts';
import { judgeByDenials } from '../grants/policy/judge.ts';
import type { Origin } from '../grants/policy/parts.ts';
import { McpAttendant } from '../mcp/jobs.ts';
import { ElsewhereAttendant } from '../moves/jobs.ts';
import { checkNobodyDrives } from '../moves/stored.ts';
import { applyAgentEvent } from '../step/agent-events.ts';
import { catchUp, closeIfIdle, opened, wake } from '../step/link.ts';
import { reduce } from '../step/reduce.ts';
import type { AgentSetup, Reducer, Step, Surroundings } from '../step/step.ts';
import { BrowserAttendant } from '../watchdogs/browser-job.ts';
import { OutputAttendant } from '../watchdogs/output-job.ts';
import { type LimitReport, withResetTime } from '../watchdogs/policy/reset-time.ts';
import { TimeAttendant } from '../watchdogs/time-jobs.ts';
import { WorkAttendant } from '../work/jobs.ts';
import { AgentLink } from './agent-link.ts';
import { openOptionsFor, setupFor } from './agent-setup.ts';
import type { Attendant, Services } from './live-session.ts';
import { originOf } from './origin.ts';
import { saveStep } from './save-step.ts';

const IDLE_CLOSE_MS = 15 * 60 * 1000;
const RETRY_MS = 1000;

const noteLoss: Reducer = (step) =>
  step.notice(
    'warning',
    'Some of what the agent said while the store could not be written is lost. Stop the session and resume it.',
  );

/**
 * Moves one session forward: reduce, commit, publish, and only then act. A step is synchronous
 * and never waits for the agent, so steps cannot overlap.
 */
export class Runner {
  private readonly link: AgentLink;
  private readonly attendants: Attendant[];
  private cancelIdleClose: Cancel | undefined;
  private readonly backlog: Reducer[] = [];
  private cancelRetry: Cancel | undefined;
  private limitReport: LimitReport | undefined;
  private retired = false;

  constructor(
    public record: SessionRecord,
    private readonly deps: Services,
    /** Of a session from the store, they are recovered when they are first needed. */
    private knownVariables?: Variables,
  ) {
    this.link = new AgentLink({
      cwd: record.session.cwd,
      checkout: () => this.checkout(),
      open: async (profileChanged, emit) => {
        await checkNobodyDrives(this, deps.catalog);
        const choice = deps.catalog.choiceOf(this.record.session);
        const options = openOptionsFor(this.record, choice, this.environment());
        const isForbidden = (content: RequestContent) =>
          judgeByDenials(content, this.origin(), deps.grants.snapshot()) !== null;
        return choice.agent.open({ ...options, profileChanged, isForbidden }, emit);
      },
      onEvent: (event, isLatest) => this.onAgentEvent(event, isLatest),
      onResult: (reducer) => this.applyInTurn(reducer),
    });
    this.attendants = [
      new GoalAttendant(this, deps),
      new TimeAttendant(this, deps),
      new OutputAttendant(this, deps),
      new BrowserAttendant(this, deps),
      new WorkAttendant(this, deps),
      new ElsewhereAttendant(this, deps),
      new McpAttendant(this, deps),
    ];
  }

  get variables(): Variables {
    this.knownVariables ??= this.deps.environments.recovered(this.record.session.id);
    return this.knownVariables;
  }

  environment(variables = this.variables): Environment {
    const { session } = this.record;
    return this.deps.environments.of(session, variables, this.deps.catalog.choiceOf(session));
  }

  environmentForOthers(): Environment {
    return this.deps.environments.withoutProfile(this.record.session, this.variables);
  }

  /** The variables that it would have after this call. */
  variablesAfter(caller: Caller): Variables {
    const { session } = this.record;
    const { environments, catalog } = this.deps;
    return environments.afterCall(session, this.variables, caller, () => catalog.choiceOf(session));
  }

  /** Throws if the reducer refuses or the store fails, and then nothing has happened, to its variables either. */
  apply(reducer: Reducer, proof?: CallProof, variables = this.variables): void {
    if (!this.workOffBacklog()) throw new StoreFailure(this.record.session.activity);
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
  }

  /** For what has happened already and cannot be refused. If the store fails, it waits in order and is tried again. */
  applyInTurn(reducer: Reducer): void {
    const room = LIMITS.unrecordedEvents - this.backlog.length;
    if (this.retired || room < 0) return;
    if (this.backlog.push(room > 0 ? reducer : noteLoss) === 1) this.workOffBacklog();
  }

  /** Like `apply`, for the step that brings a session into being. */
  create(reducer: Reducer, proof?: CallProof): void {
    const step = this.stepFor(reducer);
    step.fingerprints = this.variables.fingerprints;
    this.commit(step, proof, [{ type: 'session-added', record: step.record }]);
  }

  effectsDone(): Promise<void> {
    return this.link.effectsDone();
  }

  checkout(): Checkout {
    return new Checkout(this.record.session.cwd, this.environment());
  }

  commands(): Promise<AgentCommand[]> {
    this.apply(wake);
    return this.link.commands();
  }

  /** From here on, nothing that its agent says is recorded. */
  retire(): void {
    this.retired = true;
    this.cancelRetry?.();
    this.cancelIdleClose?.();
    for (const attendant of this.attendants) attendant.stop();
  }

  private origin(): Origin {
    const { ownDirectories, catalog } = this.deps;
    return originOf(this.record.session, { ownDirectories, catalog, environment: this.variables.values });
  }

  private stepFor(reducer: Reducer): Step {
    const { clock, newId, store, transcripts, catalog, grants, environments } = this.deps;
    const { session } = this.record;
    let setup: AgentSetup | undefined;
    const around: Surroundings = {
      now: clock.now(),
      newId,
      runningItems: transcripts.running(session.id),
      origin: () => this.origin(),
      grantSnapshot: () => grants.snapshot(),
      setup: () => {
        setup ??= setupFor(session, catalog.choiceOf(session), this.variables, environments, store.ledger);
        return setup;
      },
      lostVariables: () =>
        lostNames(this.variables)?.filter((name) => !(name in session.environment)) ?? null,
      earlierDecision: (key) => store.ledger.latestForKey(session.id, key),
      storedItem: (id) => store.items.byId(session.id, id),
      counter: (name) => store.spending.counter(session.id, name),
    };
    return reduce(this.record, around, reducer, () => catalog.watchdogs());
  }

  private commit(step: Step, proof: CallProof | undefined, news: OverviewChange[]): void {
    const { store, transcripts, publish } = this.deps;
    if (proof || step.fingerprints || news.length > 0 || step.items.length > 0) {
      const items = saveStep(store, transcripts, step, proof);
      const alerts = alertsBetween(this.record, step.record);
      this.record = step.record;
      this.deps.grants.reread(step.uses);
      for (const item of items) transcripts.committed(item);
      if (news.length > 0) publish(news);
      if (step.spendings.length > 0)
        publish([{ type: 'today', today: store.spending.dayAt(step.around.now) }]);
      for (const alert of alerts) this.deps.alert(alert, step.session);
      this.restartIdleTimer();
    }
    for (const effect of step.effects) this.link.run(effect);
    for (const pick of step.picks) void pickAnswer(pick, this, this.deps);
    for (const attendant of this.attendants) this.sync(attendant);
  }

  /** The step is on record by now, so nothing that goes wrong here may pass for its failure. */
  private sync(attendant: Attendant): void {
    try {
      attendant.sync();
    } catch (error) {
      this.deps.log(`session ${this.record.session.id}: ${stackOf(error)}`);
    }
  }

  private restartIdleTimer(): void {
    this.cancelIdleClose?.();
    if (this.record.session.link !== 'open') return;
    this.cancelIdleClose = this.deps.clock.after(IDLE_CLOSE_MS, () => this.applyInTurn(closeIfIdle));
  }

  private onAgentEvent(event: AgentEvent, isLatest: () => boolean): void {
    for (const attendant of this.attendants) attendant.hear?.(event);
    if (event.type === 'delta') {
      this.deps.transcripts.append(this.record.session.id, event.item, event.text);
    } else if (event.type === 'rate-limit') {
      const { type, ...limit } = event;
      this.limitReport = event;
      const { agent, profile } = this.record.session;
      this.deps.publish([{ type: 'rate-limit', rateLimit: { agent: profile ?? agent, ...limit } }]);
    } else if (event.type === 'opened') {
      this.applyInTurn((step) => (isLatest() ? opened : catchUp)(step, event));
    } else if (event.type === 'turn-ended') {
      const outcome = withResetTime(event.outcome, this.limitReport, this.deps.clock.now());
      this.applyInTurn((step) => applyAgentEvent(step, { ...event, outcome }));
    } else {
      this.applyInTurn((step) => applyAgentEvent(step, event));
    }
  }

  /** Returns whether all of the backlog is now on record. */
  private workOffBacklog(): boolean {
    for (let [next] = this.backlog; next; [next] = this.backlog) {
      try {
        const step = this.stepFor(next);
        this.commit(step, undefined, step.changes);
      } catch (error) {
        if (error instanceof StoreFailure) {
          this.retryLater(error);
          return false;
        }
        this.deps.log(`session ${this.record.session.id}: ${stackOf(error)}`);
      }
      this.backlog.shift();
    }
    return true;
  }

  private retryLater({ message }: StoreFailure): void {
    this.cancelRetry?.();
    this.cancelRetry = this.deps.clock.after(RETRY_MS, () => this.workOffBacklog());
    if (this.record.session.activity === message) return;
    // The one change that clients get although it could not be written.
    const change = {
      type: 'session-changed',
      session: this.record.session.id,
      fields: { activity: message },
    } as const;
    this.record = foldRecord(this.record, change);
    this.deps.publish([change]);
  }
}
