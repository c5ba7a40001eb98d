/** The commands that OpenCode runs. No event carries their output or names their processes, so both are asked for. */
import { rmSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { type Clock, sleep } from '../../../system/clock.ts';
import { readJson } from '../../../system/files.ts';
import type { ProcessEntry } from '../../../system/process-table.ts';
import type { Api } from './api.ts';
import { Shell } from './protocol.ts';

const POLL_MS = 300;
const MOST_GROUPS = 200;
const TAIL = 30_000;

const Groups = z.array(z.tuple([z.number(), z.string()]));
const Output = z.object({ output: z.string(), cursor: z.number() });

interface Watcher {
  isRunning(): boolean;
  /** Gets the tail of the output, each time whole. */
  show(output: string): void;
}

export class Shells {
  /** Each command leads a process group. They are kept in a file, for after a crash. */
  private readonly callsByGroup: Map<number, string>;
  private readonly followed = new Set<string>();
  private isStopped = false;

  constructor(
    private readonly api: Api,
    private readonly clock: Clock,
    private readonly file: string,
  ) {
    this.callsByGroup = new Map(readJson(file, Groups));
  }

  /** Nothing for a process that no command has started, such as an MCP server. */
  callOf({ group }: ProcessEntry, variables: NodeJS.ProcessEnv): string | undefined {
    return variables.OPENCODE_SESSION_ID && (this.callsByGroup.get(group) ?? `group-${group}`);
  }

  follow(shellID: string, callID: string, watcher: Watcher): void {
    if (this.followed.has(shellID)) return;
    this.followed.add(shellID);
    // The call's result has the whole output, and the stream tells if OpenCode itself is gone.
    this.poll(shellID, callID, watcher)
      .catch(() => {})
      .finally(() => this.followed.delete(shellID));
  }

  isFollowed(shellID: string): boolean {
    return this.followed.has(shellID);
  }

  stop(): void {
    this.isStopped = true;
    rmSync(this.file, { force: true });
  }

  private async poll(shellID: string, callID: string, { isRunning, show }: Watcher): Promise<void> {
    const { pid } = await this.api.read(Shell, `/shell/${shellID}`);
    if (pid && !this.isStopped) {
      const latest = [...this.callsByGroup.set(pid, callID)].slice(-MOST_GROUPS);
      writeFileSync(this.file, JSON.stringify(latest), { mode: 0o600 });
    }
    let [tail, from] = ['', 0];
    for (; isRunning() && !this.isStopped; await sleep(this.clock, POLL_MS)) {
      const { output, cursor } = await this.api.read(Output, `/shell/${shellID}/output?cursor=${from}`);
      [tail, from] = [(tail + output).slice(-TAIL), cursor];
      if (output && isRunning()) show(tail);
    }
  }
}
