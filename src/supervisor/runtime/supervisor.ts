import { isDeepStrictEqual } from 'node:util';
import type { ByProcess } from '../../agents/contract.ts';
import type { Params } from '../../api/methods.ts';
import type { Caller } from '../../api/server.ts';
import type { RateLimit } from '../../model/agent.ts';
import type { BacklogNews } from '../../model/backlog-news.ts';
import type { BackgroundServer } from '../../model/elsewhere.ts';
import { isPastCancelling } from '../../model/landing.ts';
import { inboxOf, type Overview, type OverviewChange } from '../../model/overview.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { Request } from '../../model/request.ts';
import type { FullRecord } from '../../model/run.ts';
import type { Session } from '../../model/session.ts';
import { describeSuspension } from '../../model/suspension.ts';
import type { TranscriptChange, TranscriptId } from '../../model/transcript.ts';
import type { CallProof } from '../../store/calls.ts';
import type { Environment } from '../../system/environment.ts';
import { Queues } from '../../system/queues.ts';
import { Environments } from '../environment/environments.ts';
import { fingerprintWith } from '../environment/fingerprint.ts';
import { variablesLeft } from '../environment/left-variables.ts';
import type { Logins } from '../environment/logins.ts';
import type { Variables } from '../environment/variables.ts';
import { stop } from '../step/link.ts';
import type { Reducer } from '../step/step.ts';
import type { SupervisorPhase } from '../step/surroundings.ts';
import { proofFor } from './call-proof.ts';
import { GrantBook } from './grant-book.ts';
import { rememberLeftConversations } from './left-conversations.ts';
import type { GivenServices, Services } from './live-session.ts';
import type { TakenNames } from './names.ts';
import { newSession } from './new-session.ts';
import { withLastWords } from './old-last-words.ts';
import { type Features, Runner } from './runner.ts';
import { Runners } from './runners.ts';
import { Transcripts } from './transcripts.ts';
import { sessionToTell } from './unsettled.ts';

interface Subscribers {
  overviewChanged(changes: OverviewChange[]): void;
  transcriptChanged(transcript: TranscriptId, change: TranscriptChange): void;
  draftsChanged(): void;
}

export interface SupervisorOptions extends GivenServices {
  features: Features;
  subscribers: Subscribers;
  /** Its own. A session gets of it only the variables that it had, with the same values, before a crash. */
  environment: Environment;
  logins: Logins;
  /** The values of variables that the last supervisor has handed over. */
  inheritedValues?: string[];
}

/** Decides across sessions which tasks work. It is called inside steps, so it must only take note. */
export interface Scheduler {
  /** With the session, if the change is to one. */
  wake(session?: string): void;
  lacksPlace(record: FullRecord): boolean;
}

interface Creation {
  begin: Reducer;
  proof?: CallProof;
  /** In place of the client's. */
  variables?: Variables;
  /** Of a fork or a successor: the session whose deny grants hold for it too. */
  original?: string;
}

/** Owns the sessions: one runner for each. */
export class Supervisor {
  readonly transcripts: Transcripts;
  readonly grants: GrantBook;
  readonly environments: Environments;
  readonly queues = new Queues();
  readonly runners: Runners;
  phase: SupervisorPhase = 'serving';
  scheduler: Scheduler | undefined;
  servers: { sync(): void } | undefined;
  private backgroundServers: BackgroundServer[] = [];
  readonly rateLimits = new Map<string, RateLimit>();
  private backlog: BacklogNews | undefined;
  readonly services: Services;

  constructor(readonly options: SupervisorOptions) {
    const { store, subscribers, environment, fingerprintKey, logins, inheritedValues = [] } = options;
    this.environments = new Environments({
      own: environment,
      inheritedValues,
      stored: store.fingerprints,
      fingerprint: fingerprintWith(fingerprintKey),
      logins,
    });
    this.transcripts = new Transcripts({
      ...options,
      publish: (transcript, change) => subscribers.transcriptChanged(transcript, change),
    });
    this.grants = new GrantBook({ ...options, publish: (changes) => this.publish(changes) });
    const { transcripts, grants, environments, queues } = this;
    this.services = {
      ...options,
      ...{ transcripts, grants, environments, queues },
      phase: () => this.phase,
      sessions: () => this.sessions(),
      committed: (session) => this.scheduler?.wake(session),
      lacksPlace: (record) => this.scheduler?.lacksPlace(record) ?? false,
      live: (id) => (this.runners.setAside([id]).length > 0 ? undefined : this.runners.get(id)),
      draftsChanged: () => subscribers.draftsChanged(),
      publish: (changes) => this.publish(changes),
    };
    this.runners = new Runners(
      store.records,
      options.clock,
      (record) => new Runner(withLastWords(record, store.items), this.services, options.features),
    );
    options.journal.onUnsettled = (place, text) => {
      const session = sessionToTell(this.sessions(), place);
      if (!session) return;
      this.runner(session.id).applyInTurn((step) => {
        step.notice('warning', text);
        step.update({ unread: true });
      });
    };
  }

  /** Picks up whatever was under way when the last supervisor ended. `byProcess` is from one of version 0.1.0. */
  async recover(byProcess: ByProcess = {}): Promise<void> {
    // Only the next change in each repository waits for this.
    void this.options.journal.recoverAll();
    const runners = this.runners.awake();
    const sessions = Object.keys(byProcess).length > 0 ? runners.map(({ record }) => record.session) : [];
    const left = variablesLeft(
      sessions,
      (session) => this.options.catalog.choiceOf(session).agent,
      byProcess,
    );
    for (const runner of runners) {
      const variables = left[runner.record.session.id];
      runner.recover(variables && this.environments.given(variables));
    }
    await Promise.all(runners.map((runner) => runner.effectsDone()));
  }

  overview(records = this.runners.published()): Overview {
    const { store, clock } = this.options;
    return {
      records,
      rateLimits: [...this.rateLimits.values()],
      today: store.spending.dayAt(clock.now()),
      grants: this.grants.all,
      paused: this.grants.paused,
      ...(this.backlog && { backlog: this.backlog }),
      ...(this.backgroundServers.length > 0 && { servers: this.backgroundServers }),
    };
  }

  announceServers(servers: BackgroundServer[]): void {
    if (isDeepStrictEqual(servers, this.backgroundServers)) return;
    this.backgroundServers = servers;
    this.publish([{ type: 'servers', servers }]);
  }

  sessions(): Session[] {
    return this.runners.published().map(({ session }) => session);
  }

  inbox(): Request[] {
    return inboxOf({ records: this.runners.awake().map(({ record }) => record) });
  }

  runner(id: string): Runner {
    const runner = this.runners.get(id);
    if (!runner)
      throw new Problem('not-found', 'That session has been removed. `reeve ls` lists the others.');
    return runner;
  }

  /** Carries out a client's call on one session, and returns `result`. */
  apply(session: string, caller: Caller, reducer: Reducer, result = {}): object {
    const runner = this.runner(session);
    runner.apply(reducer, proofFor(caller, result), runner.variablesAfter(caller));
    return result;
  }

  names(except?: string): TakenNames {
    const others = this.sessions().filter(({ id }) => id !== except);
    return new Map(others.map((session) => [session.name, session]));
  }

  /** For finding programs and directories as the caller would. */
  environmentOf(caller: Caller): Environment {
    return caller.environment ?? this.options.environment;
  }

  /** The session that has one of an agent's conversations. */
  holderOf(agent: string, agentSessionId: string): Runner | undefined {
    return this.runners
      .all()
      .find(
        ({ record: { session } }) => session.agent === agent && session.agentSessionId === agentSessionId,
      );
  }

  /** The session that `create` would make. Throws what that would. */
  draft(id: string, params: Params<'session/create'>, client: Environment): Session {
    const { catalog, clock } = this.options;
    const choice = catalog.choose(params.agent, client);
    catalog.checkBrowser(params.settings?.browser);
    return newSession(params, { id, now: clock.now(), choice, client, takenNames: this.names() });
  }

  create(
    id: string,
    params: Params<'session/create'>,
    client: Environment,
    { begin, proof, original, variables = this.environments.given(client) }: Creation,
  ): void {
    const session = this.draft(id, params, client);
    const runner = new Runner(
      { session, outbox: [], requests: [] },
      this.services,
      this.options.features,
      variables,
    );
    // First, so that neither a crash nor a full disk leaves a session without them.
    if (original) this.grants.copyDenials(original, id);
    try {
      runner.create(begin, proof);
    } catch (error) {
      this.grants.revoke((grant) => grant.session === id, 'its session was never made');
      throw error;
    }
    this.runners.add(runner);
  }

  /** Resolves once the work has stopped, and rejects if the agent did not confirm that. */
  async stop(id: string, proof?: CallProof): Promise<void> {
    const { store } = this.options;
    const runner = this.runner(id);
    runner.apply(stop, proof);
    const suspended = await runner.effectsDoneOrSuspended();
    const { agent, link, failure } = runner.record.session;
    const fault = suspended ? `${describeSuspension(agent, suspended)} The session then stops.` : failure;
    if (link !== 'stopped' || !fault) return;
    // A repeat of the call must not pass for a success.
    if (proof) store.transaction('crash', () => store.calls.forget(proof.callId));
    throw new Problem('failed', fault);
  }

  /** Leaves its worktree. */
  async remove(id: string, proof?: CallProof): Promise<void> {
    const { store, clock, checkpoints, log } = this.options;
    const runner = this.runners.setAside([id]).length > 0 ? undefined : this.runner(id);
    if (runner) {
      await runner.abandonRun('Its session was removed.');
      await this.stop(id);
      // Its checkpoints go with it, and half of a rewind or of a landing could never be finished.
      await runner.until(
        ({ session }) => session.rewinding !== 'writing' && !isPastCancelling(session.landing),
      );
      if (this.runner(id).record.session.link !== 'stopped')
        throw new Problem('conflict', 'The session was resumed meanwhile, so it was kept. Remove it again.');
    }
    store.transaction('power-loss', () => {
      if (runner) rememberLeftConversations(store, runner.record.session);
      store.records.remove(id);
      store.drafts.save(id, '');
      if (proof) store.calls.save(proof, clock.now());
    });
    runner?.retire();
    this.runners.remove(id);
    this.transcripts.forgetSession(id);
    this.options.attachments.remove(id);
    this.grants.revoke((grant) => grant.session === id, 'its session was removed');
    this.publish([{ type: 'session-removed', session: id }]);
    this.options.subscribers.draftsChanged();
    // What stays is swept later.
    await checkpoints.drop(id).catch((error) => log(`checkpoints of ${id}: ${describeError(error)}`));
  }

  private publish(changes: OverviewChange[]): void {
    for (const change of changes) {
      if (change.type === 'rate-limit') this.rateLimits.set(change.rateLimit.agent, change.rateLimit);
      if (change.type === 'backlog') this.backlog = change.backlog;
      if (change.type === 'session-removed') this.scheduler?.wake(change.session);
      if (change.type === 'paused' || change.type === 'rate-limit') this.scheduler?.wake();
    }
    this.options.subscribers.overviewChanged(changes);
  }
}
