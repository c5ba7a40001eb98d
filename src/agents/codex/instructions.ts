import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../system/files.ts';
import { sha256 } from '../../system/sha256.ts';
import type { Rpc } from './rpc.ts';

/** In place of a digest. */
const WITHDRAWN = 'withdrawn';
const UNKNOWN = 'unknown';

/**
 * Codex keeps a thread's first instructions in its history, and ignores those given with a resume. So a digest of
 * the last ones is kept in a file, which a thread that never had any does not have.
 */
export class Instructions {
  constructor(
    private readonly directory: string,
    private readonly threadId: string,
  ) {}

  /** With `mayBeUnknown`, a missing file does not prove that the thread has had none. */
  async restateIfChanged(rpc: Rpc, instructions: string | undefined, mayBeUnknown: boolean): Promise<void> {
    const last = this.lastDigest;
    if (last ? last === (digestOf(instructions) ?? WITHDRAWN) : !instructions && !mayBeUnknown) return;
    const text = `These additional instructions replace any earlier ones:\n\n${instructions ?? 'There are none.'}`;
    await instruct(rpc, this.threadId, text);
    this.keep(digestOf(instructions) ?? WITHDRAWN);
  }

  noteGiven(instructions: string | undefined): void {
    this.keep(digestOf(instructions));
  }

  /** A copy that `isCut` may end before the last ones were stated, so it is told again. */
  noteForkedAs(threadId: string, isCut: boolean): void {
    const last = this.lastDigest;
    new Instructions(this.directory, threadId).keep(last && isCut ? UNKNOWN : last);
  }

  private get file(): string {
    return join(this.directory, `codex-${encodeURIComponent(this.threadId)}.instructions`);
  }

  private get lastDigest(): string | undefined {
    return readText(this.file) ?? undefined;
  }

  private keep(digest: string | undefined): void {
    try {
      if (digest) writeFileSync(this.file, digest, { mode: 0o600 });
      else rmSync(this.file, { force: true });
    } catch {
      // On a full disk they are stated once more at the next start.
    }
  }
}

/** Adds to the thread's history, as its developer. */
export async function instruct(rpc: Rpc, threadId: string, text: string): Promise<void> {
  const items = [{ type: 'message', role: 'developer', content: [{ type: 'input_text', text }] }];
  await rpc.call('thread/inject_items', { threadId, items });
}

function digestOf(instructions: string | undefined): string | undefined {
  return instructions && sha256(instructions);
}
