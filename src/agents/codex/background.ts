/** The commands that outlast their turn, which Codex calls background terminals. */
import { z } from 'zod';
import type { BackgroundTask } from '../../model/background.ts';
import { unwrapShell } from '../../system/shell-wrapper.ts';
import { type Emit, Refusal } from '../contract.ts';
import type { Family } from './family.ts';
import type { Notification } from './protocol.ts';
import type { Rpc } from './rpc.ts';
import { batchOf } from './stored.ts';
import type { Thread } from './thread.ts';

const Terminal = z.object({ itemId: z.string(), processId: z.string(), command: z.string() });

interface Running {
  thread: Thread;
  item: string;
  text: string;
  hasOutlastedTurn: boolean;
}

export class Background {
  /** By the id of their item in the transcript. */
  private readonly running = new Map<string, Running>();
  private shown = '[]';

  constructor(
    private readonly family: Family,
    private readonly rpc: Rpc,
    private readonly emit: Emit,
    /** Some may have ended. */
    private readonly onChange: () => void,
  ) {}

  get items(): string[] {
    return [...this.running.values()].map(({ item }) => item);
  }

  /** Takes in those that ran before this connection. */
  async catchUp(): Promise<void> {
    for (const thread of this.family.all) {
      for (const { itemId: item, command } of await this.list(thread)) {
        const hasOutlastedTurn = !thread.activeTurn;
        this.running.set(thread.itemId(item), { thread, item, text: command, hasOutlastedTurn });
      }
    }
    this.show();
  }

  observe(thread: Thread, { method, params }: Notification): void {
    if (method === 'item/started' && params.item.type === 'commandExecution') {
      const { id: item, command } = params.item;
      const text = unwrapShell(String(command));
      this.running.set(thread.itemId(item), { thread, item, text, hasOutlastedTurn: false });
    } else if (method === 'item/completed') {
      if (this.running.delete(thread.itemId(params.item.id))) this.show();
    } else if (method === 'turn/completed') {
      const left = [...this.running.values()].filter((entry) => entry.thread === thread);
      // The list comes too late for whoever acts on the end of the turn. An interrupt is about to end them all.
      if (params.turn.status !== 'interrupted') for (const entry of left) entry.hasOutlastedTurn = true;
      this.show();
      // A failure here means a lost connection, which is reported by itself.
      if (left.length > 0) this.confirm(thread).catch(() => {});
    }
  }

  async stop(id: string): Promise<void> {
    const { thread, item } = this.running.get(id) ?? {};
    if (!thread) return;
    const terminal = (await this.list(thread)).find(({ itemId }) => itemId === item);
    const params = { threadId: thread.id, processId: terminal?.processId };
    thread.stoppedCommand = item;
    if (terminal) await this.rpc.call('thread/backgroundTerminals/terminate', params);
    await this.confirm(thread);
  }

  /** Asks which of a thread's commands still run, as the item of one may never complete. */
  async confirm(thread: Thread): Promise<void> {
    const asked = [...this.running].filter(([, entry]) => entry.thread === thread);
    if (asked.length === 0) return;
    const listed = new Set((await this.list(thread)).map(({ itemId }) => itemId));
    for (const [id, entry] of asked) {
      if (listed.has(entry.item)) entry.hasOutlastedTurn ||= !thread.activeTurn;
      else if (entry.hasOutlastedTurn || !thread.activeTurn) this.running.delete(id);
    }
    this.show();
  }

  private async list({ id: threadId }: Thread): Promise<z.infer<typeof Terminal>[]> {
    try {
      return (await this.rpc.read(batchOf(Terminal), 'thread/backgroundTerminals/list', { threadId })).data;
    } catch (error) {
      // A sub-agent has been unloaded, and its commands have ended with it.
      if (error instanceof Refusal) return [];
      throw error;
    }
  }

  private show(): void {
    this.onChange();
    const tasks = [...this.running]
      .filter(([, { hasOutlastedTurn }]) => hasOutlastedTurn)
      .map(([id, { text }]): BackgroundTask => ({ id, kind: 'command', text }));
    const shown = JSON.stringify(tasks);
    if (shown !== this.shown) this.emit({ type: 'background', tasks });
    this.shown = shown;
  }
}
