import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokens } from '../../model/spending.ts';
import { readJson } from '../../system/files.ts';
import type { AgentEvent } from '../contract.ts';

/**
 * Codex's total covers a thread's whole life, also before an import or a fork and in other clients.
 * This counts from where it stood when Reeve joined. That is kept in a file until Reeve lets go, so
 * that what is spent while a supervisor is down still counts.
 */
export class Meter {
  private readonly file: string;
  /** A supervisor has crashed while it followed the thread. */
  readonly wasLeftRunning: boolean;
  /** Until it is known, the next report tells where to start. */
  private start: Tokens | undefined;

  constructor(
    directory: string,
    private readonly threadId: string,
  ) {
    this.file = join(directory, `codex-${encodeURIComponent(threadId)}.json`);
    this.start = readJson(this.file, Tokens);
    this.wasLeftRunning = this.start !== undefined;
  }

  startAt(start: Tokens): Tokens {
    this.start = start;
    try {
      writeFileSync(this.file, JSON.stringify(start), { mode: 0o600 });
    } catch {
      // On a full disk the count goes on, though it would not outlast a crash.
    }
    return start;
  }

  /** `fresh` is the part of the total that was spent just now. */
  read(total: Tokens, fresh: Tokens): AgentEvent {
    const start = this.start ?? this.startAt(less(total, fresh));
    const counter = start.input > 0 ? `${this.threadId}:${start.input}` : this.threadId;
    return { type: 'spent', counter, total: { tokens: less(total, start), costUsd: null } };
  }

  stop(): void {
    rmSync(this.file, { force: true });
  }
}

function less(a: Tokens, b: Tokens): Tokens {
  return { input: Math.max(0, a.input - b.input), output: Math.max(0, a.output - b.output) };
}
