import { once } from 'node:events';
import { join } from 'node:path';
import type { Billing } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import { describeError } from '../../model/problem.ts';
import { modeFrom, type Settings } from '../../model/session.ts';
import { waitAtMost, within } from '../../system/clock.ts';
import { type AgentHost, type Emit, type OpenOptions, Refusal } from '../contract.ts';
import { type Share, waitForServer } from '../shared-server.ts';
import { LOST } from './api.ts';
import type { Leftovers } from './leftovers.ts';
import type { Members } from './members.ts';
import { type Model, modelId, type PromptSettings } from './models.ts';
import type { OpenRequests } from './open-requests.ts';
import type { Provider } from './protocol.ts';
import { Sandbox } from './sandbox.ts';
import type { Stream } from './stream.ts';
import type { SessionContext } from './thread.ts';
import { Visit, visitFile } from './visit.ts';

const START_WAIT_MS = 120_000;
const STOP_WAIT_MS = 15_000;

export interface Opening<Lease> {
  sessionID: string;
  choice: PromptSettings;
  lease: Lease;
  models: Model[];
  options: OpenOptions;
  emit: Emit;
  host: AgentHost;
}

/** What a session's connection does alike on both versions: its mode and sandbox, and how it starts and stops. */
export abstract class BaseConversation<Lease extends Share<unknown>> {
  protected abstract readonly family: Members & { requests: OpenRequests; leftovers: Leftovers };
  protected abstract readonly stream: Pick<Stream, 'start' | 'stop' | 'inTurn'>;
  protected readonly context: SessionContext<Lease['client']>;
  protected readonly sandbox: Sandbox;
  protected readonly visit: Visit;
  protected readonly sessionID: string;
  protected readonly lease: Lease;
  protected readonly models: Model[];
  protected readonly options: OpenOptions;
  protected choice: PromptSettings;
  protected settings: Settings;
  private hasCaughtUp = false;
  private isOver = false;

  constructor({ sessionID, choice, lease, models, options, emit, host }: Opening<Lease>) {
    const { clock, files } = host;
    const { session, cwd, settings } = options;
    this.sessionID = sessionID;
    this.choice = choice;
    this.lease = lease;
    this.models = models;
    this.options = options;
    this.settings = settings;
    this.visit = new Visit(visitFile(files, session));
    this.context = {
      api: lease.client,
      clock,
      cwd,
      generated: join(files, 'generated', session),
      emit: (event) => {
        const news = this.visit.sift(event);
        if (news && !this.isOver) emit(news);
      },
    };
    const isAtWork = () => (this.hasCaughtUp ? this.family.running.length > 0 : undefined);
    this.sandbox = new Sandbox(sessionID, options, host, this.context.emit, isAtWork);
  }

  /** Throws a `Problem` if these settings cannot be had or enforced. */
  protected abstract chooseFor(settings: Settings): PromptSettings;
  protected abstract canConfine(): boolean;
  protected abstract billingFor(provider: Provider): Billing;
  protected abstract abortThread(sessionID: string): Promise<unknown>;

  /** What each version's family needs to know. */
  protected get familyStart() {
    const { session, unconfirmed, profile } = this.options;
    return {
      id: this.sessionID,
      session,
      unconfirmed,
      profile,
      models: this.models,
      knownUpTo: () => this.visit.beganAfter,
      settings: () => this.settings,
      isSandboxed: () => this.sandbox.isOn,
    };
  }

  async configure(settings: Settings): Promise<void> {
    const choice = this.chooseFor(settings);
    await this.confine(settings);
    this.choice = choice;
    this.settings = settings;
    this.reportMode();
  }

  async answer(key: string, decision: Decision): Promise<void> {
    if (this.sandbox.keys.includes(key)) return this.sandbox.answer(key, decision.type === 'approve');
    return this.stream.inTurn(() => this.family.requests.answer(key, decision));
  }

  stopBackground(id: string): Promise<void> {
    return this.family.leftovers.stop(id);
  }

  async interrupt(): Promise<void> {
    await this.abort().finally(() => this.family.leftovers.stop());
  }

  private async abort(): Promise<void> {
    const { running, news } = this.family;
    if (running.length === 0) return;
    const atRest = once(news, 'at-rest');
    // The session comes first, or it would go on from the failure of its sub-agent.
    for (const { id: sessionID } of running) await this.abortThread(sessionID);
    await waitAtMost(this.context.clock, STOP_WAIT_MS, atRest);
  }

  async close(): Promise<void> {
    await waitForServer(this.context.clock, STOP_WAIT_MS, this.lease.process, this.interrupt());
    const hasEnded = await this.letGo();
    if (this.family.running.length === 0 || hasEnded) {
      await this.sandbox.lift();
      return this.visit.end();
    }
    throw new Error(
      'OpenCode did not confirm the stop, so its work may go on. `reeve daemon stop` ends it for certain.',
    );
  }

  async start(): Promise<this> {
    for (const news of ['commands-over', 'at-rest'] as const)
      this.family.news.on(news, () => this.sandbox.refuseHosts());
    await this.catchUp().catch(async (error) => {
      await this.sandbox.end();
      throw error;
    });
    return this;
  }

  protected async reviveSandbox(): Promise<void> {
    await this.sandbox.revive().catch((error) => {
      throw new Refusal(describeError(error));
    });
  }

  private async catchUp(): Promise<void> {
    const { root, requests } = this.family;
    await this.confine(this.settings);
    this.reportMode();
    await this.stream.start((reason) => {
      this.context.emit({ type: 'lost', reason });
      void this.abandon();
    });
    this.visit.begin();
    this.hasCaughtUp = true;
    this.sandbox.raiseHosts();
    this.context.emit({
      type: 'opened',
      turn: root.isRunning ? 'running' : this.family.lastOutcome,
      openRequests: [...requests.keys, ...this.sandbox.keys],
      hasBackgroundWork: this.family.running.length > 0,
      isOutdated: this.lease.isOutdated,
    });
  }

  /** On an earlier build's server, the turn ends as it began: unconfined, and asked about. */
  private confine(settings: Settings): Promise<void> {
    const sandbox = settings.sandbox && this.canConfine();
    return this.sandbox.apply(modeFrom({ ...settings, sandbox }, ''));
  }

  private reportMode(): void {
    const { model, variant: effort } = this.choice;
    this.context.emit({
      type: 'mode',
      mode: modeFrom({ ...this.settings, effort, sandbox: this.sandbox.isOn }, modelId(model)),
    });
    const provider = this.models.find(({ id }) => id === modelId(model))?.provider;
    if (provider)
      this.context.emit({
        type: 'billing',
        billing: this.billingFor(provider),
      });
    if (this.settings.effort && !effort)
      this.context.emit({
        type: 'warning',
        text: `${modelId(model)} has no levels of effort, so none is set.`,
      });
  }

  /** Settles when OpenCode has announced the turn, as it ignores an interrupt until then. */
  protected async startTurn(call: () => Promise<unknown>): Promise<void> {
    const { family, context } = this;
    const late = () => new Error('OpenCode did not begin the turn. Stop the session, then resume it.');
    family.isStarting = true;
    const announced = new Promise<void>((resolve, reject) => {
      family.news.once('started', resolve);
      family.news.once('failed', reject);
      call().catch(reject);
      if (family.root.isRunning) resolve();
    });
    try {
      await within(context.clock, START_WAIT_MS, announced, late);
    } finally {
      family.isStarting = false;
      family.news.removeAllListeners('started').removeAllListeners('failed');
    }
  }

  /** If only the stream has failed, the server is still there, and must not work on unwatched. */
  private async abandon(): Promise<void> {
    const { clock } = this.context;
    this.isOver = true;
    this.family.news.emit('failed', new Error(LOST));
    this.family.news.emit('at-rest');
    await waitAtMost(clock, STOP_WAIT_MS, this.abortThread(this.sessionID));
    await this.family.leftovers.stop();
    await this.letGo();
  }

  protected async letGo(): Promise<boolean> {
    this.isOver = true;
    this.stream.stop();
    this.family.leftovers.forget();
    await this.sandbox.end();
    return this.lease.release();
  }
}
