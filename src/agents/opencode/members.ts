import { EventEmitter } from 'node:events';
import type { ItemStatus } from '../../model/item.ts';
import type { AgentEvent, TurnOutcome } from '../contract.ts';
import { subagentItem } from '../items.ts';
import type { Model } from './models.ts';
import type { Terms } from './open-requests.ts';
import type { Session } from './protocol.ts';
import { type SessionContext, Thread } from './thread.ts';
import { spentBy } from './usage.ts';

/** How far back a reconnect looks, in prompts and calls of the model. */
export const HISTORY = 200;

export interface FamilyStart extends Terms {
  id: string;
  /** Reeve's id for the session. */
  session: string;
  unconfirmed: string[];
  models: Model[];
  /** The last message from before this visit. */
  knownUpTo(): string | undefined;
}

type Child = Pick<Session, 'id' | 'parentID' | 'title'> & { time: { updated: number } };

/** A session and the sub-agents below it, and which of them are at work. Each version follows them in its own way. */
export abstract class Members {
  readonly root: Thread;
  /** `started` and `failed` tell what came of starting a turn, and `at-rest` that nothing runs any more. */
  readonly news = new EventEmitter<{ started: []; failed: [Error]; 'at-rest': []; 'commands-over': [] }>();
  /** From the call that starts a turn until OpenCode has announced it. */
  isStarting = false;
  /** Null before the first turn. */
  lastOutcome: TurnOutcome | null = null;
  protected readonly members = new Map<string, Thread>();

  constructor(
    id: string,
    private readonly surroundings: SessionContext<unknown>,
  ) {
    this.root = new Thread(id, null, surroundings);
    this.members.set(id, this.root);
  }

  get running(): Thread[] {
    return [...this.members.values()].filter(({ isRunning }) => isRunning);
  }

  protected abstract mcpFailures(): Promise<AgentEvent[]>;

  protected abstract childrenOf(id: string): Promise<Child[]>;

  protected async findSubagents({ id }: Thread): Promise<{ thread: Thread; updatedAt: number }[]> {
    const found = [];
    for (const child of await this.childrenOf(id)) {
      const thread = this.admit(child);
      if (thread)
        found.push({ thread, updatedAt: child.time.updated }, ...(await this.findSubagents(thread)));
    }
    return found;
  }

  protected admit({ id, parentID = '', title }: Omit<Child, 'time'>): Thread | undefined {
    const parent = this.members.get(parentID);
    if (parent && !this.members.has(id)) {
      const name = title.replace(/ \(@.* subagent\)$/, '');
      const subagent = { name, parent: parent.subagent ? parent.id : null };
      this.members.set(id, new Thread(id, subagent, this.surroundings));
    }
    return this.members.get(id);
  }

  protected announce(thread: Thread): void {
    thread.isRunning = true;
    if (thread.subagent) {
      this.showSubagent(thread, 'running');
    } else {
      this.surroundings.emit({ type: 'turn-started' });
      this.news.emit('started');
    }
  }

  protected conclude(thread: Thread, outcome: TurnOutcome, isPlanning: boolean | undefined): void {
    const { isRunning } = thread;
    thread.isRunning = false;
    if (thread.subagent) {
      this.showSubagent(thread, outcome.status === 'completed' ? 'done' : outcome.status);
    } else {
      this.lastOutcome = thread.latest ? outcome : null;
      if (outcome.status === 'completed' && isPlanning) thread.proposePlan();
      if (isRunning) this.surroundings.emit({ type: 'turn-ended', outcome });
    }
    if (this.running.length === 0) this.news.emit('at-rest');
  }

  /** A session's totals leave out its sub-agents, so each has a counter. */
  protected reportSpending({ id }: Thread, totals: Pick<Session, 'tokens' | 'cost'>): void {
    const total = spentBy(totals);
    if (total) this.surroundings.emit({ type: 'spent', counter: id, total });
  }

  /** Not waited for, as a server may take half a minute to fail. The stream tells if OpenCode itself is gone. */
  protected reportMcp(): void {
    this.mcpFailures().then(
      (warnings) => warnings.forEach(this.surroundings.emit),
      () => {},
    );
  }

  protected countSubagents(): void {
    const working = this.running.filter(({ subagent }) => subagent).length;
    this.surroundings.emit({ type: 'subagents', working });
  }

  private showSubagent({ id, subagent }: Thread, status: ItemStatus): void {
    if (!subagent) return;
    this.surroundings.emit({ type: 'item', item: subagentItem(id, subagent, status) });
    this.countSubagents();
  }
}
