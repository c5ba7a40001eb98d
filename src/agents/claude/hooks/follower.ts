/** Turns the files that a Claude Code in a terminal writes into items and turns. Unlike hooks, they keep the order. */

import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { ItemStatus } from '../../../model/item.ts';
import type { Tokens } from '../../../model/spending.ts';
import type { FailureCause } from '../../../model/turn.ts';
import { namesIn, readJson } from '../../../system/files.ts';
import type { Emit, TurnOutcome } from '../../contract.ts';
import { BY_NAME } from '../formats/failure-names.ts';
import { blocksOf, Said, type ToolUse } from '../formats/protocol.ts';
import { Entry, SYNTHETIC, textsOf, wordsOf } from '../formats/stored-entries.ts';
import { Transcript } from '../formats/transcript.ts';
import { Tail } from './tail.ts';
import { messageIn } from './waker.ts';

const Line = Entry.extend({
  timestamp: z.string(),
  turnOrigin: z.string().optional(),
  error: z.unknown().optional(),
  apiErrorIsTransient: z.boolean().optional(),
});
const Usage = z.object({
  message: z.object({
    id: z.string(),
    usage: z.object({
      input_tokens: z.number(),
      output_tokens: z.number().catch(0),
      cache_read_input_tokens: z.number().catch(0),
      cache_creation_input_tokens: z.number().catch(0),
    }),
  }),
});
const Meta = z.object({ description: z.string().default('sub-agent'), requestShape: z.string().optional() });

const SUBAGENT_FILE = /^agent-(.+)\.meta\.json$/;
const ENDINGS = new Map<unknown, ItemStatus>([
  ['completed', 'done'],
  ['failed', 'failed'],
]);

interface Subagent extends z.infer<typeof Meta> {
  tail: Tail;
  status: ItemStatus | null;
}

export class Follower {
  turn: 'running' | TurnOutcome | null = null;
  contextUsed: number | null = null;
  private outcome: TurnOutcome = { status: 'interrupted' };
  private readonly tail: Tail;
  private readonly transcript: Transcript;
  private readonly subagents = new Map<string, Subagent>();
  /** By reply. Each block of one repeats its usage so far, so only the last that was read is reported. */
  private readonly unreported = new Map<string, Tokens>();
  /** Those that have no result yet. */
  private readonly calls = new Map<string, { use: ToolUse; subagent: string | null; isClaimed?: boolean }>();

  /** What was written before `since` is history, and is passed over. */
  constructor(
    private readonly file: string,
    private readonly since: number,
    cwd: string,
    private readonly emit: Emit,
  ) {
    this.tail = new Tail(file);
    this.transcript = new Transcript(cwd, emit);
  }

  get workingSubagents(): number {
    return [...this.subagents.values()].filter(({ status }) => status === 'running').length;
  }

  /** Returns whether there was anything new. */
  read(isIdle = false): boolean {
    const lines = this.tail.read();
    for (const line of lines) this.take(line, null);
    if (lines.length === 0 && isIdle) return false;
    this.findSubagents();
    for (const [id, { tail }] of this.subagents) for (const line of tail.read()) this.take(line, id);
    this.reportSpending();
    return lines.length > 0;
  }

  /** Claude Code is idle. An early Escape, for one, leaves no trace of that in the files. */
  rest(): void {
    this.endTurn();
    for (const [id, { status }] of this.subagents)
      if (status === 'running') this.showSubagent(id, 'interrupted');
  }

  subagent(id: string): z.infer<typeof Meta> | undefined {
    this.findSubagents();
    return this.subagents.get(id);
  }

  /**
   * A request does not name its call, so it takes an open one that no other request has. Its input may have been
   * tidied, but until the file has caught up, a call with another input is likelier to be the previous one.
   */
  claimCall(tool: string, input: unknown, subagent: string | null, hasCaughtUp: boolean): string | undefined {
    const open = [...this.calls.values()].filter(
      (call) => call.subagent === subagent && call.use.name === tool && !call.isClaimed,
    );
    const only = hasCaughtUp && open.length === 1 ? open[0] : undefined;
    const call = open.find(({ use }) => isDeepStrictEqual(use.input, input)) ?? only;
    if (call) call.isClaimed = true;
    return call?.use.id;
  }

  isOpen(call: string): boolean {
    return this.calls.has(call);
  }

  private take(json: unknown, subagent: string | null): void {
    const line = Line.safeParse(json).data;
    if (!line || Date.parse(line.timestamp) < this.since) return;
    const said = line.message?.model === SYNTHETIC ? undefined : Said.safeParse(json).data;
    if (said?.type === 'assistant') this.noteUsage(json, subagent);
    if (!subagent) this.followTurn(line);
    else if (said && this.subagents.get(subagent)?.status !== 'running')
      this.showSubagent(subagent, 'running');

    const text = wordsOf(line);
    const mode = line.attachment ? 'steer' : 'follow-up';
    if (text && !/^\/(exit|quit|compact|clear)\b/.test(text))
      this.emit({
        type: 'item',
        item: { kind: 'message', id: line.uuid, subagent, status: 'done', mode, text },
      });
    if (!said) return;
    for (const block of blocksOf(said)) {
      if (block?.type === 'tool_use') this.calls.set(block.id, { use: block, subagent });
      if (block?.type === 'tool_result') this.calls.delete(block.tool_use_id);
    }
    const details = said.type === 'user' && { tool_use_result: line.toolUseResult };
    this.transcript.add({ ...said, agent_id: subagent, ...details });
    if (said.type !== 'assistant') return;
    const isLast = said.message.stop_reason === 'end_turn';
    if (!subagent) this.outcome = { status: isLast ? 'completed' : 'interrupted' };
    else if (isLast) this.showSubagent(subagent, 'done');
  }

  private followTurn(line: z.infer<typeof Line>): void {
    const text = textsOf(line.attachment?.prompt ?? line.message?.content ?? '').join('\n');
    const isReply = line.type === 'assistant' && line.message?.model !== SYNTHETIC;
    if (line.turnOrigin) this.endTurn();
    if ((line.turnOrigin || isReply) && this.turn !== 'running') {
      this.turn = 'running';
      this.outcome = { status: 'interrupted' };
      this.emit({ type: 'turn-started' });
    }
    if (line.isApiErrorMessage)
      this.outcome = { status: 'failed', reason: `${text} Go on in its terminal.`, cause: causeOf(line) };
    if (line.subtype === 'turn_duration') this.endTurn();
    if (line.subtype === 'compact_boundary') this.emit({ type: 'compacted', before: null, after: null });
    if (isReply || !text.startsWith('<task-notification>')) return;
    const message = messageIn(text);
    if (message) this.emit({ type: 'delivered', message });
    else this.endTask(text);
  }

  private noteUsage(json: unknown, subagent: string | null): void {
    const reply = Usage.safeParse(json).data?.message;
    if (!reply) return;
    const { output_tokens: output, ...inputs } = reply.usage;
    const input = Object.values(inputs).reduce((sum, tokens) => sum + tokens);
    this.unreported.set(reply.id, { input, output });
    if (!subagent) this.contextUsed = input;
  }

  /** A counter for each reply, so that reading the file again counts nothing twice. */
  private reportSpending(): void {
    for (const [reply, tokens] of this.unreported)
      this.emit({ type: 'spent', counter: `reply:${reply}`, total: { tokens, costUsd: null } });
    this.unreported.clear();
  }

  private endTurn(): void {
    if (this.turn !== 'running') return;
    this.reportSpending();
    this.turn = this.outcome;
    for (const [id, { subagent }] of this.calls) if (!subagent) this.calls.delete(id);
    this.emit({ type: 'turn-ended', outcome: this.outcome });
  }

  /** A command that ran in the background has ended. */
  private endTask(notification: string): void {
    const inside = (tag: string) => new RegExp(`<${tag}>(.*?)</${tag}>`).exec(notification)?.[1] ?? '';
    this.transcript.endCommand(inside('tool-use-id'), ENDINGS.get(inside('status')) ?? 'interrupted', null);
  }

  private findSubagents(): void {
    const directory = join(this.file.replace(/\.jsonl$/, ''), 'subagents');
    for (const name of namesIn(directory)) {
      const id = SUBAGENT_FILE.exec(name)?.[1];
      if (!id || this.subagents.has(id)) continue;
      const meta = readJson(join(directory, name), Meta);
      const tail = new Tail(join(directory, `agent-${id}.jsonl`));
      if (meta) this.subagents.set(id, { ...meta, tail, status: null });
    }
  }

  private showSubagent(id: string, status: ItemStatus): void {
    const known = this.subagents.get(id);
    if (!known) return;
    known.status = status;
    if (status !== 'running') this.transcript.endSubagent(id);
    this.emit({
      type: 'item',
      item: { kind: 'subagent', id, subagent: null, status, text: known.description },
    });
    this.emit({ type: 'subagents', working: this.workingSubagents });
  }
}

/** By it, a goal knows whether trying again can help. */
function causeOf({ error, apiErrorIsTransient }: z.infer<typeof Line>): FailureCause | undefined {
  const cause = BY_NAME.get(error);
  return cause === 'rate-limited' && apiErrorIsTransient === false ? 'usage-limit' : cause;
}
