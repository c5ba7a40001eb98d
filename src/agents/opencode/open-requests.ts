import { relative } from 'node:path';
import type { Decision } from '../../model/decision.ts';
import type { Profile } from '../../model/profile.ts';
import type { RequestContent } from '../../model/request.ts';
import type { Settings } from '../../model/session.ts';
import { isDelegationCall } from '../delegation-calls.ts';
import { noticeItem } from '../items.ts';
import { EDITING_TOOLS } from './edits.ts';
import type { Asked, ToolPart } from './protocol.ts';
import type { Pending, RequestChannel } from './request-list.ts';
import { CallRef, directoriesAskedFor, permissionContent } from './requests.ts';
import type { SessionContext, Thread } from './thread.ts';
import { reasonToAsk, type Verdict } from './verdict.ts';

interface Open extends Pending {
  thread: Thread;
  call: ToolPart | undefined;
  content: RequestContent;
}

/** What a request is held against before the supervisor sees it. */
export interface Terms {
  profile: Profile;
  settings(): Settings;
  isSandboxed(): boolean;
  verdictOn(asked: Asked, persona: string | undefined): Verdict;
}

/** The permissions and questions that a session and its sub-agents wait on. */
export class OpenRequests {
  private readonly open = new Map<string, Open>();
  /** A command that reaches outside the directory asks twice. By tool call, the command that was approved at the first. */
  private readonly approvedCommands = new Map<string, string>();

  constructor(
    private readonly context: SessionContext<unknown>,
    private readonly list: RequestChannel,
    private readonly terms: Terms,
  ) {}

  get keys(): string[] {
    return [...this.open.keys()];
  }

  async raise(pending: Pending, thread: Thread): Promise<void> {
    const { channel, asked } = pending;
    if (this.open.has(asked.id)) return;
    // OpenCode goes on listing what an interrupted turn had asked.
    if (!thread.isRunning) return this.list.reply(pending, { type: 'deny' });
    const call = channel === 'permission' ? await this.callOf(asked, thread) : undefined;
    const verdict: Verdict =
      channel === 'permission' ? this.terms.verdictOn(asked, thread.latest?.agent) : { type: 'open' };
    const given =
      channel === 'question'
        ? this.list.questionContent(asked)
        : permissionContent(asked, call, this.context.cwd, this.terms.isSandboxed());
    const content = verdict.type === 'ask' ? { ...given, reason: reasonToAsk(verdict.rule) } : given;
    const request = { ...pending, thread, call, content };
    if (call && content.kind === 'edit') thread.note(call, { files: content.files });
    if (verdict.type === 'deny') {
      const { permission, pattern } = verdict.rule;
      const reason = `A rule in OpenCode's config denies ${permission} for "${pattern}".`;
      return this.conclude(request, { type: 'deny', reason });
    }
    const askedByRule = verdict.type === 'ask';
    if (verdict.type === 'allowed' || this.needsNoAsking(request, askedByRule))
      return this.decide(request, { type: 'approve' });
    this.open.set(asked.id, request);
    this.list.keep?.([...this.open.values()]);
    const subagent = thread.subagent?.name ?? null;
    const standing =
      !askedByRule && isDelegationCall(this.terms.profile, content) ? { withinMode: true } : { askedByRule };
    this.context.emit({
      type: 'request',
      request: { key: asked.id, item: call?.id, content, subagent, blocking: true, ...standing },
    });
  }

  async answer(key: string, decision: Decision): Promise<void> {
    const request = this.open.get(key);
    if (request) await this.conclude(request, decision);
  }

  private async conclude(request: Open, decision: Decision): Promise<void> {
    const { channel, thread, asked, call, content } = request;
    const key = asked.id;
    const beside = [...this.open.values()].filter(
      (other) => other !== request && other.thread === thread && other.channel === channel,
    );
    if (decision.type === 'approve' && call && content.kind === 'command' && directoriesAskedFor(asked))
      this.approvedCommands.set(call.id, content.command);
    await this.decide(request, decision);
    this.remove(key);
    if (decision.type !== 'deny' || channel !== 'permission' || beside.length === 0) return;
    const others = beside.length === 1 ? 'the other request' : `the ${beside.length} other requests`;
    const text = `With this denial, OpenCode also denied ${others} open beside it. Tell it if you want that work done.`;
    this.context.emit({ type: 'item', item: noticeItem(`denied:${key}`, 'warning', text) });
  }

  close(key: string): void {
    if (!this.open.has(key)) return;
    this.remove(key);
    this.context.emit({ type: 'request-closed', key });
  }

  /** For a thread that has ended. */
  async dropAll(thread: Thread): Promise<void> {
    for (const request of [...this.open.values()].filter((open) => open.thread === thread)) {
      this.close(request.asked.id);
      await this.list.reply(request, { type: 'deny' });
    }
    if (!thread.subagent) this.approvedCommands.clear();
  }

  private remove(key: string): void {
    this.open.delete(key);
    this.list.keep?.([...this.open.values()]);
  }

  /** Whether the person has said yes already, or is about to be asked the real question. */
  private needsNoAsking({ asked, call, content }: Open, askedByRule: boolean): boolean {
    const directories = directoriesAskedFor(asked);
    if (!directories) {
      if (!call || content.kind !== 'command' || content.extras.length > 0) return false;
      return this.approvedCommands.get(call.id) === content.command;
    }
    // The sandbox decides what it may touch there, and the request for the command itself follows.
    if (content.kind === 'command' && content.sandbox) return !askedByRule;
    const { access, addDirs = [] } = this.terms.settings();
    const isAdded = (directory: string) =>
      addDirs.some((added) => !/^\.\.(\/|$)/.test(relative(added, directory)));
    if (directories.every(isAdded)) return true;
    if (access === 'full') return !askedByRule;
    // The request for the edit itself follows, with the whole path and the diff.
    return call !== undefined && EDITING_TOOLS.has(call.tool);
  }

  private decide(request: Open, decision: Decision): Promise<void> {
    if (request.call) request.thread.note(request.call, { approvedAt: this.context.clock.now() });
    return this.list.reply(request, decision);
  }

  private async callOf(asked: Asked, thread: Thread): Promise<ToolPart | undefined> {
    const { data: ref } = CallRef.safeParse(asked.tool);
    return ref && (thread.findCall(ref) ?? (await this.list.storedCall(thread.id, ref)));
  }
}
