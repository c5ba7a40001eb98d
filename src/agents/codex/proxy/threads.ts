/** What the traffic has told of each thread. The proxy makes no calls of its own, so this is all that it knows. */

import { isAbsolute } from 'node:path';
import { z } from 'zod';
import type { FileChange } from '../../../model/file-change.ts';
import { LIMITS } from '../../../model/limits.ts';
import { toFileChange } from '../items.ts';
import { type AnyItem, Notification, ThreadItem, Turn } from '../protocol.ts';
import type { RequestId } from '../rpc.ts';
import type { Call, Envelope, Reply } from './envelope.ts';
import { RecentMap } from './recent-map.ts';

export interface ThreadState {
  /** Null if it is not known. */
  cwd: string | null;
  isPlanning: boolean;
  /** The text with which the client began its latest turn. */
  prompt?: string;
}

interface KnownThread {
  /** What its next turn starts with. */
  next: ThreadState;
  /** What its latest turn started with. A change of settings does not reach a running turn. */
  current?: ThreadState;
  /** The objective of Codex's own goal for it. */
  goal?: string;
  /** A request to edit names only its item, so the diffs of running items are kept. */
  edits: Map<string, FileChange[]>;
}

const UNKNOWN: ThreadState = { cwd: null, isPlanning: false };
const CHANGING_CALLS = new Set(['turn/start', 'thread/settings/update']);
const READ_NOTIFICATIONS = new Set([
  'turn/started',
  'turn/completed',
  'item/started',
  'item/completed',
  'item/fileChange/patchUpdated',
]);

const Settings = z.object({
  cwd: z.string().nullish(),
  environments: z.array(z.object({ environmentId: z.string(), cwd: z.string() })).nullish(),
  collaborationMode: z.object({ mode: z.string() }).nullish(),
});
const Input = z.array(z.object({ text: z.string().optional() })).catch([]);
const ActiveGoal = z.object({ objective: z.string(), status: z.literal('active') });
/** Only the replies that start, resume and fork a thread have a `cwd` beside it. */
const Joined = z.object({
  cwd: z.string(),
  thread: z.object({ id: z.string(), turns: z.array(Turn).catch([]) }),
});
const Spawn = z.union([
  z
    .object({ type: z.literal('subAgentActivity'), kind: z.literal('started'), agentThreadId: z.string() })
    .transform(({ agentThreadId }) => [agentThreadId]),
  z
    .object({ tool: z.literal('spawnAgent'), receiverThreadIds: z.array(z.string()) })
    .transform(({ receiverThreadIds }) => receiverThreadIds),
]);

export class Threads {
  private readonly known = new RecentMap<string, KnownThread>();
  /** The client's calls that change a thread, until Codex has accepted or refused them. */
  private readonly changes = new RecentMap<RequestId, { thread: string; change: Partial<ThreadState> }>();

  circumstancesOf(id: string): ThreadState {
    const thread = this.known.get(id);
    return thread?.current ?? thread?.next ?? UNKNOWN;
  }

  objectiveOf(id: string): string | undefined {
    return this.known.get(id)?.goal ?? this.circumstancesOf(id).prompt;
  }

  filesOf(thread: string, item: string): FileChange[] | undefined {
    return this.known.get(thread)?.edits.get(item);
  }

  /** For when a line could not be read, as it may have changed any of them. */
  forgetEdits(): void {
    for (const { edits } of this.known.values()) edits.clear();
  }

  fromClient({ id, method, params }: Call): void {
    if (id === undefined || !params.threadId || !CHANGING_CALLS.has(method)) return;
    const texts = Input.parse(params.input).flatMap(({ text }) => text ?? []);
    const prompt = texts.join('\n').slice(0, LIMITS.objectiveLength);
    this.changes.set(id, {
      thread: params.threadId,
      change: { ...changeIn(params), ...(prompt && { prompt }) },
    });
  }

  fromServer(envelope: Envelope): void {
    if (!('method' in envelope)) {
      this.takeReply(envelope);
      return;
    }
    const { threadId, threadSettings } = envelope.params;
    if (!threadId) return;
    if (READ_NOTIFICATIONS.has(envelope.method)) this.takeNotification(threadId, envelope);
    else if (envelope.method === 'thread/settings/updated') this.change(threadId, changeIn(threadSettings));
    else if (envelope.method.startsWith('thread/goal/'))
      this.thread(threadId).goal = ActiveGoal.safeParse(envelope.params.goal).data?.objective;
  }

  private takeReply({ id, result }: Reply): void {
    const call = this.changes.get(id);
    this.changes.delete(id);
    if (call && result !== undefined) this.change(call.thread, call.change);

    const { data: joined } = Joined.safeParse(result);
    if (!joined) return;
    const { thread } = joined;
    this.change(thread.id, changeIn(result));
    const running = thread.turns.at(-1)?.items.filter(({ status }) => status === 'inProgress');
    for (const item of running ?? []) this.noteEdit(thread.id, item);
  }

  private takeNotification(id: string, call: Call): void {
    const thread = this.thread(id);
    const { data: notification } = Notification.safeParse(call);
    switch (notification?.method) {
      case 'turn/started':
        this.startTurn(id);
        break;
      case 'item/started':
        this.noteEdit(id, notification.params.item);
        this.noteSubagents(id, notification.params.item);
        break;
      case 'item/completed':
        thread.edits.delete(notification.params.item.id);
        this.noteSubagents(id, notification.params.item);
        break;
      case 'item/fileChange/patchUpdated':
        thread.edits.set(notification.params.itemId, notification.params.changes.map(toFileChange));
        break;
      default:
        // The turn is over, or what could not be read may have changed an edit.
        thread.edits.clear();
    }
  }

  /** A turn can be announced before the call that started it is answered. */
  private startTurn(id: string): void {
    const thread = this.thread(id);
    const started = { ...thread.next };
    for (const call of this.changes.values()) if (call.thread === id) Object.assign(started, call.change);
    thread.current = started;
  }

  private noteEdit(id: string, raw: AnyItem): void {
    const { data: item } = ThreadItem.safeParse(raw);
    if (item?.type === 'fileChange') this.thread(id).edits.set(item.id, item.changes.map(toFileChange));
  }

  /** A sub-agent is never introduced. It works where the turn that started it does. */
  private noteSubagents(parent: string, item: AnyItem): void {
    for (const id of Spawn.safeParse(item).data ?? []) {
      const child = this.thread(id);
      child.next = this.circumstancesOf(parent);
      // Its first turn may have been announced already.
      child.current = child.next;
    }
  }

  private change(id: string, change: Partial<ThreadState>): void {
    const thread = this.thread(id);
    thread.next = { ...thread.next, ...change };
  }

  private thread(id: string): KnownThread {
    const thread = this.known.get(id) ?? { next: UNKNOWN, edits: new Map() };
    this.known.set(id, thread);
    return thread;
  }
}

function changeIn(settings: unknown): Partial<ThreadState> {
  const { data } = Settings.safeParse(settings);
  if (!data) return { cwd: null };
  const { cwd, environments, collaborationMode } = data;
  const mode = collaborationMode ? { isPlanning: collaborationMode.mode === 'plan' } : {};
  const places = [...(environments ?? []), ...(cwd ? [{ environmentId: 'local', cwd }] : [])];
  const [first] = places;
  if (!first) return mode;
  const isCertain =
    isAbsolute(first.cwd) &&
    places.every((place) => place.environmentId === 'local' && place.cwd === first.cwd);
  return { ...mode, cwd: isCertain ? first.cwd : null };
}
