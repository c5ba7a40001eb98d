import { z } from 'zod';
import { Refusal } from '../contract.ts';
import { outcomeOf } from './failures.ts';
import { LoadedThread, Thread as StoredThread, Turn } from './protocol.ts';
import type { Rpc } from './rpc.ts';
import { batchOf, isClosing, subagentsOf } from './stored.ts';
import { Thread, type ThreadListener } from './thread.ts';

const ThreadRead = z.object({ thread: StoredThread });

/** A session's own thread and the sub-agents below it, at any depth. */
export class Family {
  readonly root: Thread;
  private readonly members = new Map<string, Thread>();
  /** Codex announces every new sub-agent to every client, whoever it belongs to. */
  private readonly strangers = new Set<string>();

  constructor(
    rootId: string,
    private readonly rpc: Rpc,
    private readonly listener: ThreadListener,
  ) {
    this.root = new Thread(rootId, null, listener);
    this.members.set(rootId, this.root);
  }

  get all(): Thread[] {
    return [...this.members.values()];
  }

  get isAtWork(): boolean {
    return this.all.some(({ activeTurn }) => activeTurn !== null);
  }

  /** Null for another session's thread, and undefined until `identify` has told which it is. */
  find(id: string): Thread | null | undefined {
    return this.strangers.has(id) ? null : this.members.get(id);
  }

  /** A sub-agent is never introduced: its events just arrive under a new id. */
  async identify(id: string): Promise<Thread | null> {
    const known = this.find(id);
    if (known !== undefined) return known;
    const { thread } = await this.rpc.read(ThreadRead, 'thread/read', { threadId: id });
    const parent = thread.parentThreadId ? await this.identify(thread.parentThreadId) : null;
    if (!parent) {
      this.strangers.add(id);
      await this.rpc.call('thread/unsubscribe', { threadId: id });
      return null;
    }
    const subagent = {
      name: thread.agentNickname ?? 'sub-agent',
      parent: parent.subagent ? parent.id : null,
    };
    const member = new Thread(id, subagent, this.listener);
    this.members.set(id, member);
    return member;
  }

  /**
   * Joins the sub-agents that are still loaded, which makes Codex repeat their open requests. Of the others, it
   * takes in those that have worked `since`: Codex unloads one that ends while nobody listens.
   */
  async rejoinSubagents(since: number | null | undefined): Promise<void> {
    for (const stored of await subagentsOf(this.rpc, this.root.id)) {
      const isLoaded = stored.status.type !== 'notLoaded';
      const member =
        (isLoaded || (since && (stored.updatedAt ?? 0) >= since)) && (await this.identify(stored.id));
      if (!member) continue;
      const thread = isLoaded ? await this.join(stored) : stored;
      const turn = await this.latestTurn(thread);
      if (turn) member.catchUp(turn);
      if (turn && turn.status !== 'inProgress') this.listener.turnEnded(member, outcomeOf(turn));
    }
  }

  private async join(stored: StoredThread): Promise<StoredThread> {
    try {
      return (await this.rpc.read(LoadedThread, 'thread/resume', { threadId: stored.id, excludeTurns: true }))
        .thread;
    } catch (error) {
      if (isClosing(error)) return stored;
      throw error;
    }
  }

  /** Ends a thread's turn if Codex has it stored as over. */
  async checkTurn(member: Thread): Promise<void> {
    const { thread } = await this.rpc.read(ThreadRead, 'thread/read', { threadId: member.id });
    const turn = await this.latestTurn(thread);
    if (turn && turn.status !== 'inProgress') member.endTurn(turn);
  }

  async latestTurn({ id: threadId, status }: StoredThread): Promise<Turn | undefined> {
    // The diff of an edit that waits for approval is only in the whole history, never in its pages.
    if (status.activeFlags.includes('waitingOnApproval')) {
      return (await this.rpc.read(LoadedThread, 'thread/resume', { threadId })).thread.turns.at(-1);
    }
    try {
      const batch = { threadId, limit: 1, sortDirection: 'desc', itemsView: 'full' };
      return (await this.rpc.read(batchOf(Turn), 'thread/turns/list', batch)).data[0];
    } catch (error) {
      // Codex refuses to list the turns of a thread that has had none.
      if (error instanceof Refusal && status.type !== 'active') return undefined;
      throw error;
    }
  }
}
