import { join } from 'node:path';
import type { AgentCommand, Billing, McpStatus } from '../../../model/agent.ts';
import type { Settings } from '../../../model/session.ts';
import { type Connection, type OutgoingMessage, Refusal } from '../../contract.ts';
import { BaseConversation, type Opening } from '../base-conversation.ts';
import { choose, type PromptSettings } from '../models.ts';
import type { Provider } from '../protocol.ts';
import { Stream } from '../stream.ts';
import { Visit, visitFile } from '../visit.ts';
import { billingOf } from './billing.ts';
import { Family } from './family.ts';
import { type Guard, guardFor } from './guard.ts';
import { mcpStatus } from './mcp.ts';
import { offerOf } from './models.ts';
import { loadSession } from './opening.ts';
import { Active, Event, Inbox, READ_EVENTS, Session } from './protocol.ts';
import type { Lease } from './servers.ts';
import { isFromVersion1, UPGRADED } from './upgrade.ts';

/** One session's connection to OpenCode 2. */
export class Conversation extends BaseConversation<Lease> implements Connection {
  protected readonly family: Family;
  protected readonly stream: Stream<Event>;
  private readonly path: string;

  static async open(given: Omit<Opening<Lease>, 'sessionID' | 'choice'>): Promise<Conversation> {
    const { lease, models, options, emit, host } = given;
    const choice = choose(options.settings, models, offerOf(lease.personas), options.profile.primaryAgent);
    const { id: sessionID } = await loadSession(lease.client, options, host.clock);
    const guard = await guardFor(lease, sessionID, options);
    emit({ type: 'identified', agentSessionId: sessionID });
    for (const text of guard.warnings) emit({ type: 'warning', text });
    if (options.agentSessionId && (await isFromVersion1(lease.client, sessionID))) {
      // The copy has the last turn under other ids, so none of it is news.
      new Visit(visitFile(host.files, options.session)).end();
      emit({ type: 'warning', text: UPGRADED });
    }
    const conversation = new Conversation(
      { ...given, sessionID, choice },
      guard,
      await billingOf(lease, options),
    );
    return conversation.start();
  }

  private constructor(
    opening: Opening<Lease>,
    private readonly guard: Guard,
    private readonly billing: (provider: Provider) => Billing,
  ) {
    super(opening);
    const { api } = this.context;
    this.path = `/session/${this.sessionID}`;
    const groupsFile = join(opening.host.files, `opencode-groups-${this.options.session}.json`);
    const checkGuard = () => void this.interruptIfUnguarded().catch(() => {});
    this.family = new Family(
      { ...this.familyStart, groupsFile, checkGuard, verdictOn: guard.verdictOn },
      this.context,
    );
    const source = { open: (stop: AbortSignal) => api.events(stop), types: READ_EVENTS, schema: Event };
    this.stream = new Stream(this.context, source, this.family);
  }

  async send(message: OutgoingMessage): Promise<void> {
    const { prompts } = this.family;
    await this.guard.confirm();
    await this.reviveSandbox();
    await this.prepareTurn();
    await prompts.state(message.terms);
    const command = await prompts.commandIn(message.text);
    await this.startTurn(() =>
      command && !command.isSkill
        ? this.runCommand(() => prompts.run(message, command))
        : prompts.post(message, 'start', command?.name),
    );
  }

  async steer(message: OutgoingMessage): Promise<void> {
    const { prompts, root } = this.family;
    const needsOwnTurn = await prompts.commandIn(message.text);
    // The end of the turn is then seen either before this, or with the message in the inbox.
    await this.stream.inTurn(async () => {
      if (needsOwnTurn || !root.isRunning)
        return this.context.emit({ type: 'undelivered', message: message.id, cause: 'missed' });
      await prompts.state(message.terms);
      await prompts.post(message, 'steer');
    });
  }

  async compact(): Promise<void> {
    await this.prepareTurn();
    await this.startTurn(() => this.context.api.call('POST', `${this.path}/compact`, {}));
  }

  override async interrupt(): Promise<void> {
    const hasBackgroundWork = await this.family.hasBackgroundWork().catch(() => false);
    await this.family.wakeUps.halt(() => super.interrupt(), hasBackgroundWork);
  }

  async commands(): Promise<AgentCommand[]> {
    return (await this.family.prompts.commands()).map(({ name, description }) => ({ name, description }));
  }

  mcpStatus(): Promise<McpStatus[]> {
    return mcpStatus(this.context.api);
  }

  protected chooseFor(settings: Settings): PromptSettings {
    return choose(settings, this.models, offerOf(this.lease.personas), this.options.profile.primaryAgent);
  }

  protected canConfine(): boolean {
    return true;
  }

  protected billingFor(provider: Provider): Billing {
    return this.billing(provider);
  }

  protected abortThread(sessionID: string): Promise<unknown> {
    return this.context.api.call('POST', `/session/${sessionID}/interrupt`);
  }

  protected override letGo(): Promise<boolean> {
    this.family.shells.stop();
    return super.letGo();
  }

  /** OpenCode follows a change of config at once. If it is gone itself, the stream tells. */
  private async interruptIfUnguarded(): Promise<void> {
    try {
      await this.guard.confirm();
    } catch (error) {
      if (!(error instanceof Refusal)) return;
      this.context.emit({ type: 'warning', text: `The turn was interrupted. ${error.message}` });
      await this.interrupt();
    }
  }

  private async prepareTurn(): Promise<void> {
    await this.stream.inTurn(async () => this.family.wakeUps.allow());
    await this.applyChoice();
  }

  /** OpenCode keeps both with the session, where a command may have changed them for good. */
  private async applyChoice(): Promise<void> {
    const { api } = this.context;
    const {
      agent,
      model: { providerID, modelID: id },
      variant,
    } = this.choice;
    const now = await api.read(Session, this.path);
    if (now.agent !== agent) await api.call('POST', `${this.path}/agent`, { agent });
    const isChosen = now.model?.providerID === providerID && now.model.id === id;
    if (!isChosen || (now.model?.variant ?? 'default') !== (variant ?? 'default'))
      await api.call('POST', `${this.path}/model`, { model: { providerID, id, variant } });
  }

  /** A command may give the session nothing to do, as when it only starts a sub-agent. */
  private async runCommand(run: () => Promise<void>): Promise<void> {
    const { family, context } = this;
    const lastId = async () => (await family.historyOf(family.root, 1))[0]?.id;
    const before = await lastId();
    await run();
    // Read in the order in which a prompt passes through them.
    const isWaiting = (await context.api.read(Inbox, `${this.path}/inbox`)).some(
      ({ type }) => type === 'user',
    );
    if (isWaiting || this.sessionID in (await context.api.read(Active, '/session/active'))) return;
    const since = await family.historyOf(family.root);
    const hasRun = since
      .slice(since.findIndex(({ id }) => id === before) + 1)
      .some(({ type }) => type === 'idle');
    if (!hasRun) await this.stream.inTurn(() => family.passTurn());
  }
}
