/** One tool call, put together from its updates. */

import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { ContentBlock, ToolCallContent, ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { describeFiles, type FileChange } from '../../model/file-change.ts';
import { elide, type ItemContent, type ItemStatus } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { quoted } from '../../system/command-line.ts';
import { readText } from '../../system/files.ts';
import { unwrapShell } from '../../system/shell-wrapper.ts';
import { shellRetrievals } from '../shell-retrievals.ts';
import { textDiff } from '../text-diff.ts';
import { toJson } from '../to-json.ts';
import { pathOf, textOf } from './content.ts';
import type { AskedCall } from './protocol.ts';
import { toolWords } from './tool-words.ts';

/** The protocol leaves a tool's input and output open. These are the names that agents commonly use. */
export const CommandInput = z.looseObject({
  command: z.union([z.string(), z.array(z.string()).transform(joinWords)]).transform(unwrapShell),
  description: z.string().nullish(),
  cwd: z.string().nullish(),
  workdir: z.string().nullish(),
  timeout: z.number().nullish(),
});
const ExitCode = z.union([
  z.object({ exitCode: z.number() }).transform(({ exitCode }) => exitCode),
  z.object({ exit_code: z.number() }).transform(({ exit_code }) => exit_code),
  z
    .object({ terminal_exit: z.object({ exit_code: z.number() }) })
    .transform(({ terminal_exit }) => terminal_exit.exit_code),
  z.object({ metadata: z.object({ exit: z.number() }) }).transform(({ metadata }) => metadata.exit),
]);

const Chunk = z.object({ data: z.string() }).optional().catch(undefined);
/** The adapters for Codex and Claude Code send a command's output in pieces, beside the protocol. */
const TerminalMeta = z.object({ terminal_output: Chunk, terminal_output_delta: Chunk }).catch({});

/** Some agents send only the part of a file that changes. By now the file may have either text. */
function linesAbove(path: string, before: string | null, after: string): number {
  const text = before === null ? null : readText(path);
  const index = [before ?? '', after].map((part) => text?.indexOf(part) ?? -1).find((at) => at >= 0);
  return (text?.slice(0, index ?? 0).split('\n').length ?? 1) - 1;
}

function joinWords(words: string[]): string {
  const quote = (word: string) => (/^[\w@%+:,./-]+$/.test(word) ? word : quoted(word));
  return words.map(quote).join(' ');
}

export class ToolCall {
  /** An agent's own ids may start over with each process. */
  readonly id = randomUUID();
  status: ItemStatus = 'running';
  kind: ToolKind = 'other';
  title = '';
  name: string | null = null;
  input: unknown;
  files: FileChange[] = [];
  paths: string[] = [];
  isDenied = false;
  private blocks: ContentBlock[] = [];
  private rawOutput: unknown;
  private terminalOutput = '';
  private exitCode: number | null = null;
  private durationMs: number | null = null;
  /** Later updates may repeat only a fragment of the diff that was asked about. */
  private keepsFiles = false;

  constructor(
    readonly cwd: string,
    public startedAt: number,
  ) {}

  /** A field that is left out keeps its value. */
  update(update: ToolCallUpdate | AskedCall): void {
    this.kind = update.kind ?? this.kind;
    this.title = update.title ?? this.title;
    this.name = update.name ?? this.name;
    this.input = update.rawInput ?? this.input;
    this.rawOutput = update.rawOutput ?? this.rawOutput;
    this.exitCode =
      ExitCode.safeParse(update.rawOutput).data ?? ExitCode.safeParse(update._meta).data ?? this.exitCode;
    const { terminal_output, terminal_output_delta: chunk = terminal_output } = TerminalMeta.parse(
      update._meta,
    );
    if (chunk) this.terminalOutput = elide(this.terminalOutput + chunk.data, LIMITS.itemLength);
    this.paths = update.locations?.map(({ path }) => resolve(this.cwd, path)) ?? this.paths;
    if (!update.content) return;
    this.blocks = update.content.flatMap((entry) => (entry.type === 'content' ? [entry.content] : []));
    const files = this.keepsFiles ? [] : this.filesOf(update.content);
    if (files.length > 0) this.files = files;
  }

  /** The call as a request shows it: what the request says, over what is known already. */
  asAsked(asked: AskedCall): ToolCall {
    const call = Object.assign(new ToolCall(this.cwd, this.startedAt), this);
    call.keepsFiles = false;
    call.update(asked);
    return call;
  }

  keepFiles(files: FileChange[]): void {
    this.files = files;
    this.keepsFiles = files.length > 0;
  }

  finish(status: ItemStatus, now: number): void {
    const hasFailed = status === 'done' && Boolean(this.exitCode);
    this.status = this.isDenied && status !== 'done' ? 'denied' : hasFailed ? 'failed' : status;
    this.durationMs = now - this.startedAt;
  }

  get text(): string {
    return this.blocks.map(textOf).join('\n');
  }

  toItem(subagent: string | null): ItemContent {
    const { id, status, files, durationMs, exitCode } = this;
    const common = { id, subagent, status };
    const output =
      this.terminalOutput || this.text || (typeof this.rawOutput === 'string' ? this.rawOutput : '');
    if (this.kind === 'execute') {
      const { command, workdir, cwd } = CommandInput.safeParse(this.input).data ?? {};
      // A title is only the agent's word for what it runs.
      const words = command ? shellRetrievals(command, resolve(this.cwd, workdir ?? cwd ?? '.')) : {};
      const text = command ?? this.title;
      return { ...common, ...words, kind: 'command', text, output, exitCode, durationMs };
    }
    if (files.length > 0) return { ...common, kind: 'edit', text: describeFiles(files), files };
    const onlyLooks = this.kind === 'read' || this.kind === 'search';
    const paths = onlyLooks ? [] : this.blocks.flatMap((block) => pathOf(block) ?? []);
    return {
      ...common,
      ...toolWords(this),
      kind: 'tool',
      text: this.label,
      input: toJson(this.input),
      output,
      paths,
    };
  }

  /** A title is often no more than a path or an address. */
  get label(): string {
    if (this.name) return this.name;
    const isPlain = this.kind === 'other' || this.title.toLowerCase().startsWith(this.kind);
    return (isPlain ? this.title : `${this.kind} ${this.title}`).trim() || 'a tool';
  }

  private filesOf(content: ToolCallContent[]): FileChange[] {
    return content.flatMap((entry) => {
      if (entry.type !== 'diff') return [];
      const isDeleted = this.kind === 'delete' && entry.newText === '';
      // Some agents give a new file an empty old text instead of none.
      const before = isDeleted ? (entry.oldText ?? '') : entry.oldText || null;
      const path = resolve(this.cwd, entry.path);
      return [
        textDiff(path, before, isDeleted ? null : entry.newText, linesAbove(path, before, entry.newText)),
      ];
    });
  }
}
