import { randomUUID } from 'node:crypto';
import type { FileChange } from '../../model/file-change.ts';
import type { ItemContent, ItemStatus } from '../../model/item.ts';
import type { Context } from '../../model/session.ts';
import type { Tokens } from '../../model/spending.ts';
import type { AgentEvent, TurnOutcome } from '../contract.ts';
import { noticeItem, type Subagent, stepStatus } from '../items.ts';
import { openQuestion, proposedPlan } from '../requests.ts';
import { titled } from '../retrievals.ts';
import { outcomeOf, retryReason } from './failures.ts';
import { toFileChange, toGenericItem, toItem, toMessage } from './items.ts';
import {
  type AnyItem,
  type Notification,
  ThreadItem,
  type ThreadSettings,
  type Turn,
  type UserMessage,
} from './protocol.ts';

export interface ThreadListener {
  /** From an interrupt until the next turn. */
  readonly isInterrupted: boolean;
  /** The thread is in a server of the person's, where other clients drive it too. */
  readonly isWatched: boolean;
  emit(event: AgentEvent): void;
  settingsChanged(settings: ThreadSettings): void;
  spent(total: Tokens, last: Tokens): void;
  turnStarted(thread: Thread): void;
  turnEnded(thread: Thread, outcome: TurnOutcome): void;
  echoed(message: string): void;
}

const ASKS_FOR_ATTENTION = 'Codex asks for your attention to that message.';

export function asideKey(item: string): string {
  return `aside:${item}`;
}

/** Follows one thread, the session's own or a sub-agent's, and turns its notifications into events. */
export class Thread {
  activeTurn: string | null = null;
  /** The latest that has ended. */
  lastTurn: string | null = null;
  /** The running or last turn has produced an item. */
  hasWorked = false;
  context: Context | null = null;
  /** The message that stands for the review under way, which Codex never echoes. */
  reviewMessage: string | null = null;
  /** The item of the command that the person has last stopped by itself. */
  stoppedCommand: string | undefined;
  private plan: { id: string; text: string } | null = null;
  /** A request to edit names only its item, so the diffs of running items are kept. */
  readonly edits = new Map<string, FileChange[]>();
  private isReviewing = false;
  /** Questions that another client's next message answers. */
  private readonly asides: string[] = [];
  /** The last that was shown of the running turn. */
  private lastMessage: string | null = null;
  private contextBeforeCompaction: Context | null = null;

  constructor(
    readonly id: string,
    readonly subagent: Subagent | null,
    private readonly listener: ThreadListener,
  ) {}

  /** Takes in the latest turn as Codex has stored it, for what happened while nobody listened. */
  catchUp(turn: Turn): void {
    const isRunning = turn.status === 'inProgress';
    for (const item of turn.items.filter(({ type }) => type !== 'contextCompaction')) {
      const unfinished = isRunning || turn.status === 'completed' ? 'running' : 'interrupted';
      this.takeItem(item, item.status === 'inProgress' ? unfinished : 'done');
    }
    this.isReviewing &&= isRunning;
    if (isRunning) this.startTurn(turn);
    else this.finishTurn(turn);
    this.hasWorked = turn.items.length > 1;
  }

  take({ method, params }: Notification): void {
    const { emit } = this.listener;
    switch (method) {
      case 'turn/started':
        this.startTurn(params.turn);
        break;
      case 'turn/completed':
        this.endTurn(params.turn);
        break;
      case 'item/started':
      case 'item/completed':
        this.takeItem(params.item, method === 'item/started' ? 'running' : 'done');
        break;
      case 'item/agentMessage/delta':
      case 'item/plan/delta':
      case 'item/reasoning/summaryTextDelta':
      case 'item/reasoning/textDelta':
      case 'item/commandExecution/outputDelta':
        emit({ type: 'delta', item: this.itemId(params.itemId), text: params.delta });
        break;
      case 'item/reasoning/summaryPartAdded':
        if (params.summaryIndex > 0) emit({ type: 'delta', item: this.itemId(params.itemId), text: '\n\n' });
        break;
      case 'item/fileChange/patchUpdated':
        this.edits.set(params.itemId, params.changes.map(toFileChange));
        break;
      case 'turn/plan/updated': {
        const steps = params.plan.map(({ step, status }) => ({ text: step, status: stepStatus(status) }));
        const plan = { text: params.explanation ?? '', steps };
        emit({
          type: 'item',
          item: { ...plan, ...this.place('done'), kind: 'plan', id: `plan:${params.turnId}` },
        });
        break;
      }
      case 'thread/tokenUsage/updated': {
        const { total, last, modelContextWindow } = params.tokenUsage;
        this.context = modelContextWindow ? { used: last.totalTokens, size: modelContextWindow } : null;
        if (!this.subagent) emit({ type: 'context', context: this.context });
        const tokens = { input: total.inputTokens, output: total.outputTokens };
        if (this.subagent) emit({ type: 'spent', counter: this.id, total: { tokens, costUsd: null } });
        else this.listener.spent(tokens, { input: last.inputTokens, output: last.outputTokens });
        break;
      }
      case 'thread/settings/updated':
        if (!this.subagent) this.listener.settingsChanged(params.threadSettings);
        break;
      case 'error':
        if (params.willRetry)
          emit({ type: 'retrying', id: params.turnId, reason: retryReason(params.error) });
        break;
      case 'item/commandExecution/terminalInteraction': {
        // With no input, the model only looks for more output.
        const common = { ...this.place('done'), id: this.itemId(`${params.itemId}:${randomUUID()}`) };
        const typed = { kind: 'tool', text: 'write_stdin', input: params.stdin, output: '' } as const;
        const words = titled('Type into a running command', params.stdin);
        if (params.stdin) emit({ type: 'item', item: { ...common, ...typed, ...words } });
        break;
      }
    }
  }

  private startTurn({ id }: Turn): void {
    this.activeTurn = id;
    this.hasWorked = false;
    this.listener.turnStarted(this);
  }

  endTurn(turn: Turn): void {
    // A review starts under one id and ends under another.
    if (!this.activeTurn || (turn.id !== this.activeTurn && !this.isReviewing)) return;
    this.activeTurn = null;
    this.isReviewing = false;
    this.finishTurn(turn);
    this.edits.clear();
    this.listener.turnEnded(this, outcomeOf(turn));
  }

  private finishTurn(turn: Turn): void {
    this.lastTurn = turn.id;
    this.lastMessage = null;
    this.proposePlan(turn);
  }

  private proposePlan({ status }: Turn): void {
    const { plan } = this;
    this.plan = null;
    // Approving it would change a setting, which is for the client that owns the thread.
    if (!plan || status !== 'completed' || this.subagent || this.listener.isWatched) return;
    this.listener.emit({ type: 'request', request: proposedPlan(`plan:${plan.id}`, plan.text) });
  }

  private takeItem(raw: AnyItem, status: ItemStatus): void {
    const { emit } = this.listener;
    const { data: known } = ThreadItem.safeParse(raw);
    const item = known ? toItem(known, this.place(status)) : toGenericItem(raw, this.place(status));
    if (item)
      emit({ type: 'item', item: { ...item, id: this.itemId(item.id), status: this.statusOf(item) } });
    this.hasWorked ||= item !== null;
    if (item?.kind === 'edit') this.edits.set(item.id, item.files);

    if (known?.type === 'userMessage') {
      if (this.listener.isWatched && !this.subagent) this.showMessage(known);
      if (known.clientId) this.listener.echoed(known.clientId);
    } else if (known?.type === 'enteredReviewMode') {
      this.isReviewing = true;
      if (this.reviewMessage) this.listener.echoed(this.reviewMessage);
    } else if (known?.type === 'plan') {
      this.plan = known;
    } else if (known?.type === 'agentMessage' && known.questions?.length && status === 'done') {
      const questions = known.questions.map(({ title, options }, index) =>
        openQuestion(String(index), title, options?.map((label) => ({ label, description: '' })) ?? []),
      );
      const content = { kind: 'question' as const, questions, reason: null, extras: [] };
      const subagent = this.subagent?.name ?? null;
      const key = asideKey(this.itemId(known.id));
      if (this.listener.isWatched) this.asides.push(key);
      emit({
        type: 'request',
        request: { key, content, subagent, blocking: false },
      });
    } else if (known?.type === 'agentMessage' && known.delivery === 'async' && status === 'done') {
      // It is no question, and the turn goes on, so the message would scroll away like any other.
      const notice = noticeItem(this.itemId(`${known.id}:attention`), 'warning', ASKS_FOR_ATTENTION);
      emit({ type: 'item', item: notice });
    } else if (known?.type === 'contextCompaction' && !this.subagent) {
      if (status === 'running') this.contextBeforeCompaction = this.context;
      const figures = { before: this.contextBeforeCompaction, after: this.context };
      emit(status === 'running' ? { type: 'compacting' } : { type: 'compacted', ...figures });
    }
  }

  /** It comes twice, as started and as completed. */
  private showMessage(message: UserMessage): void {
    if (message.id === this.lastMessage) return;
    const { emit } = this.listener;
    emit({ type: 'item', item: toMessage(message, this.lastMessage ? 'steer' : 'follow-up') });
    this.lastMessage = message.id;
    for (const key of this.asides.splice(0)) emit({ type: 'request-closed', key });
  }

  /** Codex reports a command that an interrupt killed as failed, and one that it withdrew as declined. */
  private statusOf({ id, status }: ItemContent): ItemStatus {
    return (this.listener.isInterrupted || id === this.stoppedCommand) &&
      (status === 'failed' || status === 'denied')
      ? 'interrupted'
      : status;
  }

  /** Item ids come from the model, and are unique only within a thread. */
  itemId(id: string): string {
    return this.subagent ? `${this.id}:${id}` : id;
  }

  private place(status: ItemStatus) {
    return { subagent: this.subagent ? this.id : null, status };
  }
}
