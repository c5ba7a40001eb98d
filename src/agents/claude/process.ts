/** One run of Claude Code, and the SDK's query that speaks to it. */

import { PassThrough } from 'node:stream';
import type {
  Options,
  Query,
  SDKUserMessage,
  SpawnedProcess,
  SpawnOptions,
} from '@anthropic-ai/claude-agent-sdk';
import { describeError, Problem } from '../../model/problem.ts';
import { within } from '../../system/clock.ts';
import { pick } from '../../system/environment.ts';
import { lastLine } from '../../system/lines.ts';
import { type OwnedProcess, outputOf } from '../../system/processes.ts';
import type { AgentHost } from '../contract.ts';

declare module '@anthropic-ai/claude-agent-sdk' {
  /** The pinned SDK has these, and leaves them out of its types. */
  interface Query {
    interrupt(options: { cancelQueued: boolean; cancelLoopWakeups: boolean }): Promise<unknown>;
    cancelAsyncMessage(uuid: string): Promise<unknown>;
    getSettings(): Promise<unknown>;
    getSandboxDialog(): Promise<unknown>;
    getHooksListing(): Promise<unknown>;
    listPermissionRules(): Promise<unknown>;
    getTaskOutput(task: string): Promise<unknown>;
  }
}

const REPLY_WAIT_MS = 60_000;

/** Tells a process that an earlier supervisor left behind from one that belongs to somebody else. */
export const STARTED_BY = 'REEVE_STARTED_BY';

export class ClaudeProcess {
  private readonly input = new PassThrough({ objectMode: true });
  private readonly query: Query;
  owned: OwnedProcess | null = null;

  /** Whatever ran under the key must have been ended. */
  static async start(host: AgentHost, key: string, options: Options): Promise<ClaudeProcess> {
    const { query } = await import('@anthropic-ai/claude-agent-sdk').catch((error) => {
      throw new Problem(
        'failed',
        `The Claude Agent SDK cannot be loaded (${describeError(error)}). Reinstall Reeve.`,
      );
    });
    return new ClaudeProcess(host, key, (prompt, spawnClaudeCodeProcess) =>
      query({ prompt, options: { ...options, spawnClaudeCodeProcess } }),
    );
  }

  private constructor(
    private readonly host: AgentHost,
    private readonly key: string,
    connect: (
      input: AsyncIterable<SDKUserMessage>,
      spawn: (options: SpawnOptions) => SpawnedProcess,
    ) => Query,
  ) {
    this.query = connect(this.input, (options) => this.spawn(options));
  }

  /** Ends, or throws, when the process does. */
  get output(): AsyncIterable<unknown> {
    return this.query;
  }

  get log(): string | undefined {
    return this.owned?.log;
  }

  write(message: SDKUserMessage): void {
    this.input.write(message);
  }

  /** The SDK itself would wait for ever for a process that hangs. */
  async call<T>(request: (query: Query) => Promise<T>): Promise<T> {
    const late = () => new Error(`Claude Code gave no reply for ${REPLY_WAIT_MS / 1000} seconds`);
    return within(this.host.clock, REPLY_WAIT_MS, request(this.query), late);
  }

  /** The SDK knows only how the process ended. Why it did is in its log. */
  explain(error: unknown): string {
    const said = this.owned ? lastLine(outputOf(this.owned)) : '';
    return [lastLine(describeError(error)).replace(/^Claude Code process /, ''), said]
      .filter(Boolean)
      .join(': ');
  }

  /** Ends all that it started, too. */
  async end(): Promise<void> {
    await this.host.processes.end(this.key);
    this.query.close();
    this.input.end();
  }

  private spawn({ command, args, cwd, env }: SpawnOptions): SpawnedProcess {
    const environment = { ...pick(env, Object.keys(env)), [STARTED_BY]: this.host.files };
    const launch = { executable: command, args, cwd, environment };
    const { owned, child } = this.host.processes.startPiped(this.key, launch);
    const { stdin, stdout } = child;
    if (!owned || !stdin || !stdout)
      throw new Problem('failed', `${command} cannot be run. Reinstall Claude Code.`);
    this.owned = owned;
    return Object.assign(child, { stdin, stdout });
  }
}
