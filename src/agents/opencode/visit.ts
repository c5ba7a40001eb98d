/**
 * A conversation can grow while Reeve is not connected to it: before an import or a fork, or in OpenCode's own
 * interface. A visit lasts from a connection to its orderly end, across crashes, and only what happens in it is news.
 */

import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { growthOf, NOTHING_SPENT, Spent } from '../../model/spending.ts';
import { readJson } from '../../system/files.ts';
import type { AgentEvent } from '../contract.ts';

const Saved = z.object({
  id: z.string(),
  beganAfter: z.string().optional(),
  spentBefore: z.record(z.string(), Spent),
});

export function visitFile(files: string, session: string): string {
  return join(files, `opencode-visit-${session}.json`);
}

export class Visit {
  private readonly saved: z.infer<typeof Saved>;
  private hasBegun: boolean;

  constructor(private readonly file: string) {
    const unfinished = readJson(file, Saved);
    this.saved = unfinished ?? { id: randomUUID(), spentBefore: {} };
    this.hasBegun = unfinished !== undefined;
  }

  /** The last message that was stored before it. */
  get beganAfter(): string | undefined {
    return this.saved.beganAfter;
  }

  /** The event as far as it is news. */
  sift(event: AgentEvent): AgentEvent | null {
    const { id, spentBefore } = this.saved;
    if (event.type === 'item' && !this.hasBegun) return null;
    if (event.type === 'point' && !this.hasBegun) this.saved.beganAfter = event.mark ?? undefined;
    if (event.type !== 'spent') return event;
    const { counter, total } = event;
    if (this.hasBegun)
      return {
        type: 'spent',
        counter: `${id}:${counter}`,
        total: growthOf(spentBefore[counter] ?? NOTHING_SPENT, total),
      };
    spentBefore[counter] = total;
    return null;
  }

  /** Once the first look at the history is over. */
  begin(): void {
    if (!this.hasBegun) writeFileSync(this.file, JSON.stringify(this.saved), { mode: 0o600 });
    this.hasBegun = true;
  }

  end(): void {
    rmSync(this.file, { force: true });
  }
}
