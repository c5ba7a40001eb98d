import { join } from 'node:path';
import type { AgentCommand, Billing, McpStatus } from '../../model/agent.ts';
import type { Settings } from '../../model/session.ts';
import type { AgentHost, Connection, Emit, OpenOptions, OutgoingMessage } from '../contract.ts';
import type { Call } from './api.ts';
import { BaseConversation, type Opening } from './base-conversation.ts';
import { Family } from './family.ts';
import { billingFor } from './login.ts';
import { mcpStatus } from './mcp.ts';
import { choose, type Model, type PromptSettings } from './models.ts';
import { prepareSession, warningsOf } from './opening.ts';
import { canConfine, refuseIfUnguarded, tellPlugin } from './plugin.ts';
import type { Provider, Session } from './protocol.ts';
import type { SessionLease } from './servers.ts';
import { eventsOf, Stream } from './stream.ts';
import { verdictOn } from './verdict.ts';

/** One session's connection to OpenCode 1. */
export class Conversation extends BaseConversation<SessionLease> implements Connection {
  protected readonly family: Family;
  protected readonly stream: Stream;

  static async open(
    lease: SessionLease,
    models: Model[],
    options: OpenOptions,
    emit: Emit,
    host: AgentHost,
  ): Promise<Conversation> {
    refuseIfUnguarded(options.settings, lease.config);
    const choice = choose(options.settings, models, lease, options.profile.primaryAgent);
    const stored = await prepareSession(lease, options);
    emit({ type: 'identified', agentSessionId: stored.id });
    for (const text of warningsOf(lease, options.environment)) emit({ type: 'warning', text });
    return new Conversation(stored, {
      sessionID: stored.id,
      choice,
      lease,
      models,
      options,
      emit,
      host,
    }).start();
  }

  private constructor({ permission }: Session, opening: Opening<SessionLease>) {
    super(opening);
    const { lease, options, host } = opening;
    this.family = new Family(
      {
        ...this.familyStart,
        requestsFile: join(host.files, `opencode-requests-${options.session}.json`),
        verdictOn: (asked, persona) => verdictOn(asked, persona, lease.rulebook, permission),
      },
      this.context,
    );
    this.stream = new Stream(this.context, eventsOf(lease.client), this.family);
  }

  async send(message: OutgoingMessage): Promise<void> {
    const { prompts } = this.family;
    await this.reviveSandbox();
    const { call, isCommand } = await prompts.starting(message, this.choice);
    await (isCommand ? this.startCommand(call) : this.startWith(call)).catch((error) => {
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
    await this.startWith(({ session }) =>
      session.summarize({ sessionID: this.sessionID, ...this.choice.model }),
    );
  }

  commands(): Promise<AgentCommand[]> {
    return this.family.prompts.commands();
  }

  mcpStatus(): Promise<McpStatus[]> {
    return mcpStatus(this.context.api);
  }

  protected chooseFor(settings: Settings): PromptSettings {
    refuseIfUnguarded(settings, this.lease.config);
    return choose(settings, this.models, this.lease, this.options.profile.primaryAgent);
  }

  protected canConfine(): boolean {
    return canConfine(this.lease.config);
  }

  protected billingFor(provider: Provider): Billing {
    return billingFor(provider, this.lease.layers, this.options.environment);
  }

  protected abortThread(sessionID: string): Promise<unknown> {
    return this.context.api.call(({ session }) => session.abort({ sessionID }));
  }

  /** Nothing tells the plugin whose command a shell part belongs to, so the sessions of a server take turns. */
  private startCommand(call: Call): Promise<void> {
    const { api, cwd } = this.context;
    return this.lease.inTurn(async () => {
      await api.call(tellPlugin({ calling: { sessionID: this.sessionID, cwd } }));
      await this.startWith(call);
    });
  }

  private startWith(call: Call): Promise<void> {
    return this.startTurn(() => this.context.api.callWithoutLimit(call));
  }
}
