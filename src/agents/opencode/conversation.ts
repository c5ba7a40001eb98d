import { once } from 'node:events';
import { join } from 'node:path';
import type { AgentCommand, McpStatus } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import { describeError } from '../../model/problem.ts';
import { modeFrom, type Settings } from '../../model/session.ts';
import { waitAtMost, within } from '../../system/clock.ts';
import {
  type AgentHost,
  type Connection,
  type Emit,
  type OpenOptions,
  type OutgoingMessage,
  Refusal,
} from '../contract.ts';
import { waitForServer } from '../shared-server.ts';
import { type Call, LOST } from './api.ts';
import { Family } from './family.ts';
import { billingFor } from './login.ts';
import { mcpStatus } from './mcp.ts';
import { choose, type Model, modelId, type PromptSettings } from './models.ts';
import { prepareSession, warningsOf } from './opening.ts';
import { canConfine, refuseIfUnguarded, tellPlugin } from './plugin.ts';
import type { Session } from './protocol.ts';
import { Sandbox } from './sandbox.ts';
import type { SessionLease } from './servers.ts';
import { eventsOf, Stream } from './stream.ts';
import type { SessionContext } from './thread.ts';
import { verdictOn } from './verdict.ts';
import { Visit } from './visit.ts';

const START_WAIT_MS = 120_000;
const STOP_WAIT_MS = 15_000;

/** One session's connection to OpenCode. */
export class Conversation implements Connection {
  private readonly context: SessionContext;
  private readonly family: Family;
  private readonly sandbox: Sandbox;
  private readonly stream: Stream;
  private readonly visit: Visit;
  private readonly sessionID: string;
  private settings: Settings;
  private hasCaughtUp = false;
  private isOver = false;

  static async open(
    lease: SessionLease,
    models: Model[],
    options: OpenOptions,
    emit: Emit,
    host: AgentHost,
  ): Promise<Conversation> {
    refuseIfUnguarded(options.settings, lease.config);
    const choice = choose(options.settings, models, lease);
    const stored = await prepareSession(lease, options);
    emit({ type: 'identified', agentSessionId: stored.id });
    for (const text of warningsOf(lease, options.environment)) emit({ type: 'warning', text });
    const conversation = new Conversation(stored, choice, lease, models, options, emit, host);
    await conversation.start().catch(async (error) => {
      await conversation.sandbox.end();
      throw error;
    });
    return conversation;
  }

  private constructor(
    { id: sessionID, permission }: Session,
    private choice: PromptSettings,
    private readonly lease: SessionLease,
    private readonly models: Model[],
    private readonly options: OpenOptions,
    emit: Emit,
    host: AgentHost,
  ) {
    const { clock, files } = host;
    const { session, cwd, settings, unconfirmed } = options;
    this.sessionID = sessionID;
    this.settings = settings;
    this.visit = new Visit(join(files, `opencode-visit-${session}.json`));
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
    const requestsFile = join(files, `opencode-requests-${session}.json`);
    this.family = new Family(
      {
        id: sessionID,
        session,
        unconfirmed,
        models,
        requestsFile,
        knownUpTo: () => this.visit.beganAfter,
        profile: options.profile,
        settings: () => this.settings,
        isSandboxed: () => this.sandbox.isOn,
        verdictOn: (asked, persona) => verdictOn(asked, persona, lease.rulebook, permission),
      },
      this.context,
    );
    this.stream = new Stream(this.context, eventsOf(lease.client), this.family);
    const isAtWork = () => (this.hasCaughtUp ? this.family.running.length > 0 : undefined);
    this.sandbox = new Sandbox(sessionID, options, host, this.context.emit, isAtWork);
    for (const news of ['commands-over', 'at-rest'] as const)
      this.family.news.on(news, () => this.sandbox.refuseHosts());
  }

  async send(message: OutgoingMessage): Promise<void> {
    const { prompts } = this.family;
    await this.sandbox.revive().catch((error) => {
      throw new Refusal(describeError(error));
    });
    const { call, isCommand } = await prompts.starting(message, this.choice);
    await (isCommand ? this.startCommand(call) : this.startTurn(call)).catch((error) => {
      prompts.forget(message);
      throw error;
    });
  }

  async steer(message: OutgoingMessage): Promise<void> {
    const { prompts, root } = this.family;
    const needsOwnTurn = (await prompts.commandIn(message.text)) !== null;
    // The end of the turn is then seen either before this, or with the message in the history.
    await this.stream.inTurn(async () => {
      if (needsOwnTurn || !root.isRunning)
        return this.context.emit({ type: 'undelivered', message: message.id, cause: 'missed' });
      await this.context.api.call(prompts.joining(message, this.choice));
    });
  }

  async compact(): Promise<void> {
    await this.startTurn(({ session }) =>
      session.summarize({ sessionID: this.sessionID, ...this.choice.model }),
    );
  }

  async configure(settings: Settings): Promise<void> {
    refuseIfUnguarded(settings, this.lease.config);
    const choice = choose(settings, this.models, this.lease);
    await this.confine(settings);
    this.choice = choice;
    this.settings = settings;
    this.reportMode();
  }

  commands(): Promise<AgentCommand[]> {
    return this.family.prompts.commands();
  }

  mcpStatus(): Promise<McpStatus[]> {
    return mcpStatus(this.context.api);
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
    for (const { id: sessionID } of running)
      await this.context.api.call(({ session }) => session.abort({ sessionID }));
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

  private async start(): Promise<void> {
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
    const lastOutcome = root.latest ? root.outcome : null;
    this.context.emit({
      type: 'opened',
      turn: root.isRunning ? 'running' : lastOutcome,
      openRequests: [...requests.keys, ...this.sandbox.keys],
      hasBackgroundWork: this.family.running.length > 0,
      isOutdated: this.lease.isOutdated,
    });
  }

  /** On an earlier build's server, the turn ends as it began: unconfined, and asked about. */
  private confine(settings: Settings): Promise<void> {
    const sandbox = settings.sandbox && canConfine(this.lease.config);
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
        billing: billingFor(provider, this.lease.layers, this.options.environment),
      });
    if (this.settings.effort && !effort)
      this.context.emit({
        type: 'warning',
        text: `${modelId(model)} has no levels of effort, so none is set.`,
      });
  }

  /** Nothing tells the plugin whose command a shell part belongs to, so the sessions of a server take turns. */
  private startCommand(call: Call): Promise<void> {
    const { api, cwd } = this.context;
    return this.lease.inTurn(async () => {
      await api.call(tellPlugin({ calling: { sessionID: this.sessionID, cwd } }));
      await this.startTurn(call);
    });
  }

  /** Settles when OpenCode has announced the turn, as it ignores an interrupt until then. */
  private async startTurn(call: Call): Promise<void> {
    const { family, context } = this;
    const late = () => new Error('OpenCode did not begin the turn. Stop the session, then resume it.');
    family.isStarting = true;
    const announced = new Promise<void>((resolve, reject) => {
      family.news.once('started', resolve);
      family.news.once('failed', reject);
      context.api.callWithoutLimit(call).catch(reject);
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
    const { api, clock } = this.context;
    this.isOver = true;
    this.family.news.emit('failed', new Error(LOST));
    this.family.news.emit('at-rest');
    await waitAtMost(
      clock,
      STOP_WAIT_MS,
      api.call(({ session }) => session.abort({ sessionID: this.sessionID })),
    );
    await this.family.leftovers.stop();
    await this.letGo();
  }

  private async letGo(): Promise<boolean> {
    this.isOver = true;
    this.stream.stop();
    this.family.leftovers.forget();
    await this.sandbox.end();
    return this.lease.release();
  }
}
