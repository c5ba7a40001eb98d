/** For each Claude Code, the one background hook that waits to wake it. It outlasts a connection, as the process does. */
import { type HookCall, type HookCaller, WAKE } from '../../hooks.ts';

/** Set for a hook whose exit wakes Claude Code. Those that an older Reeve installed do not. */
export const WAKES = 'REEVE_HOOK_WAKES';

export class WaitingHooks {
  private readonly byPid = new Map<number, { startedAt: number; end(output: string): void }>();

  /** Resolves with the hook's output. Only the latest of a process is kept. */
  hold(pid: number, { startedAt }: HookCall, caller: HookCaller): Promise<string> {
    if (startedAt < (this.byPid.get(pid)?.startedAt ?? 0)) return Promise.resolve('');
    this.letGo(pid);
    caller.askToComeBack();
    return new Promise((end) => {
      const hook = { startedAt, end };
      this.byPid.set(pid, hook);
      caller.signal.addEventListener('abort', () => this.byPid.get(pid) === hook && this.letGo(pid));
    });
  }

  has(pid: number): boolean {
    return this.byPid.has(pid);
  }

  wake(pid: number, text: string): void {
    this.end(pid, WAKE + JSON.stringify(text));
  }

  letGo(pid: number): void {
    this.end(pid, '');
  }

  private end(pid: number, output: string): void {
    this.byPid.get(pid)?.end(output);
    this.byPid.delete(pid);
  }
}
