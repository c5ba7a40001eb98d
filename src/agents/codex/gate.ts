/** Stops the calls that a deny grant or a repository's rule forbids. It approves nothing that Codex would ask about. */
import type { Decision } from '../../model/decision.ts';
import type { RequestContent } from '../../model/request.ts';
import type { Emit, OpenOptions } from '../contract.ts';
import { tableAt } from './config/tables.ts';
import type { ConfinedCommands } from './confined-commands.ts';
import type { Family } from './family.ts';
import type { GateCall, GateCalls } from './gate-calls.ts';
import { contentOf } from './gate-content.ts';
import { objectionTo } from './gate-rule-check.ts';
import { UnreportedCommands } from './gate-unreported.ts';
import type { Notification } from './protocol.ts';
import type { Thread } from './thread.ts';
import type { ThreadConfig } from './thread-config.ts';

const NO_HOOKS =
  'Hooks are turned off in Codex. So a command that its sandbox or its rules stop at once is not shown, and a deny grant stops only what Codex asks about.';

const NOT_CALLED =
  "Codex ran a command without calling Reeve's hook, so deny grants and the repository's rules may not hold. Stop the session and resume it.";
const TURN_OVER = 'The turn is over.';

export class Gate {
  /** By the key of their request. */
  private readonly held = new Map<string, GateCall>();
  private readonly checking = new Set<GateCall>();
  private readonly unreported: UnreportedCommands;
  private isOpen = false;
  private hasBeenCalled = false;

  constructor(
    private readonly calls: GateCalls,
    private readonly config: ThreadConfig,
    private readonly options: OpenOptions,
    private readonly family: Family,
    confined: ConfinedCommands,
    private readonly emit: Emit,
    /** Its thread may have no hooks, and starts no further turn as it is. */
    private readonly isOutdated = false,
  ) {
    this.unreported = new UnreportedCommands((call) => this.threadOf(call), confined, emit);
  }

  get openRequests(): string[] {
    return [...this.held.keys()];
  }

  /** `reported` are the items that Codex has told of already. */
  async open(reported: string[]): Promise<void> {
    for (const id of reported) this.unreported.reported(id);
    this.isOpen = true;
    this.screen(this.options.settings.screened);
    this.calls.follow(() => void this.takeCalls());
    if (!this.config.runsHooks) this.emit({ type: 'warning', text: NO_HOOKS });
    await this.takeCalls(this.family.all.every(({ activeTurn }) => !activeTurn));
    if (!this.family.root.activeTurn) this.unreported.turnEnded(this.family.root);
  }

  screen(isScreened = false): void {
    this.calls.setGuarded(isScreened || this.config.rules.length > 0);
  }

  observe(thread: Thread, notification: Notification): void {
    const { method } = notification;
    if (method === 'hook/completed' || method === 'turn/completed') void this.takeCalls();
    if (method === 'turn/completed') this.withdraw(thread);
    const isCommand =
      notification.method === 'item/started' && notification.params.item.type === 'commandExecution';
    // Another version of Codex may not accept the hook, and would not say so.
    if (isCommand && this.isOpen && this.config.runsHooks && !this.hasBeenCalled && !this.isOutdated)
      this.emit({ type: 'warning', text: NOT_CALLED });
    this.unreported.observe(thread, notification);
  }

  answer(key: string, decision: Decision): void {
    const call = this.held.get(key);
    if (!call) return;
    this.held.delete(key);
    if (decision.type === 'approve') this.pass(call);
    else this.refuse(call, (decision.type === 'deny' && decision.reason) || 'The person denied this.');
  }

  close(): void {
    this.isOpen = false;
    this.calls.remove();
  }

  /** With `areStale`, nobody waits for them any more. */
  private async takeCalls(areStale = false): Promise<void> {
    if (!this.isOpen) return;
    const calls = this.calls.take();
    this.hasBeenCalled ||= calls.length > 0;
    for (const call of calls.filter(({ stage }) => stage !== 'waiting')) this.unreported.note(call);
    const waiting = calls.filter(({ stage }) => stage === 'waiting');
    await Promise.all(
      waiting.map((call) => (areStale ? this.calls.answer(call.file, TURN_OVER) : this.judge(call))),
    );
  }

  private async judge(call: GateCall): Promise<void> {
    const content = contentOf(call, Object.keys(tableAt(this.config.effective, 'mcp_servers')));
    const { environment, profile } = this.options;
    const installation = { environment, executable: profile.executable };
    this.checking.add(call);
    const objection =
      content.kind === 'command' ? await objectionTo(content.command, this.config.rules, installation) : null;
    if (!this.checking.delete(call) || !this.isOpen) return;
    if (objection?.decision === 'forbidden') this.refuse(call, objection.reason);
    else if (objection) this.raise(call, { ...content, reason: objection.reason }, false);
    else if (this.options.isForbidden?.(content)) this.raise(call, content, true);
    else this.pass(call);
  }

  private raise(call: GateCall, content: RequestContent, withinMode: boolean): void {
    const key = `hook:${call.file}:${call.tool_use_id}`;
    const thread = this.threadOf(call);
    this.held.set(key, call);
    const place = { item: thread.itemId(call.tool_use_id), subagent: thread.subagent?.name ?? null };
    this.emit({
      type: 'request',
      request: {
        key,
        content,
        ...place,
        blocking: true,
        ...(withinMode ? { withinMode } : { askedByRule: true }),
      },
    });
  }

  private pass(call: GateCall): void {
    this.unreported.note(call);
    this.calls.answer(call.file, null);
  }

  private refuse(call: GateCall, reason: string): void {
    this.unreported.showRefused(call, contentOf(call, []), reason);
    this.calls.answer(call.file, reason);
  }

  private withdraw(thread: Thread): void {
    for (const call of this.checking) {
      if (this.threadOf(call) !== thread) continue;
      this.checking.delete(call);
      this.calls.answer(call.file, TURN_OVER);
    }
    for (const [key, call] of this.held) {
      if (this.threadOf(call) !== thread) continue;
      this.held.delete(key);
      this.calls.answer(call.file, TURN_OVER);
      this.emit({ type: 'request-closed', key });
    }
  }

  /** A review has a thread of its own, whose items come under the session's. */
  private threadOf({ agent_id }: GateCall): Thread {
    return (agent_id && this.family.find(agent_id)) || this.family.root;
  }
}
