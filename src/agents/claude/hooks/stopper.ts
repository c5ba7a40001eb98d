/**
 * Ends the work of a Claude Code in the person's terminal. Only a hook that it waits for can do that, so the
 * stop comes at the next tool call or before the next call to the model.
 */
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HookInput } from './input.ts';

export const STOPPING_EVENTS = ['PreToolUse', 'PostToolBatch'];
const STOPPED = 'Reeve stopped this turn at a limit of its goal. The session in Reeve says which.';

/** Followed by a pid. Those hooks call the supervisor only while that file exists, so one that is left over stops nothing. */
export function stopFlagPrefix(files: string): string {
  return join(files, 'claude-stop-');
}

export class Stopper {
  private isStopping = false;
  private readonly flag: string;

  constructor(files: string, pid: number) {
    this.flag = stopFlagPrefix(files) + pid;
    rmSync(this.flag, { force: true });
  }

  begin(): void {
    writeFileSync(this.flag, '');
    this.isStopping = true;
  }

  end(): void {
    if (this.isStopping) rmSync(this.flag, { force: true });
    this.isStopping = false;
  }

  /** What the hook is to print. Empty while the work may go on. */
  outputFor({ hook_event_name: hookEventName }: HookInput): string {
    if (!this.isStopping) return '';
    const stop = { continue: false, stopReason: STOPPED };
    const output = (fields: object) =>
      JSON.stringify({ ...stop, hookSpecificOutput: { hookEventName, ...fields } });
    // Without a denial, the call would still run.
    if (hookEventName === 'PreToolUse')
      return output({ permissionDecision: 'deny', permissionDecisionReason: STOPPED });
    if (hookEventName === 'PermissionRequest')
      return output({ decision: { behavior: 'deny', message: STOPPED, interrupt: true } });
    return JSON.stringify(stop);
  }
}
