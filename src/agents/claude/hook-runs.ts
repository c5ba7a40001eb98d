/** The runs of the person's and the repository's own hooks. */
import { type Clock, waitAtMost } from '../../system/clock.ts';
import type { Emit } from '../contract.ts';
import type { HookEnded, HookStarted } from './formats/protocol.ts';

/** Some wait for an answer from a phone, which Reeve's own approval makes needless. */
const VERDICT_WAIT_MS = 5000;
/** The exit code with which a hook means to block. */
const BLOCKS = 2;
const NOT_FOUND = 127;

export class HookRuns {
  private readonly deciding = new Set<string>();
  private readonly waiting = new Set<() => void>();
  /** How many `PermissionRequest` hooks have begun. */
  begun = 0;

  constructor(
    private readonly clock: Clock,
    private readonly emit: Emit,
    /** Some hooks run twice, and only the copy with the main checkout's script finds it. */
    private readonly lacksScripts: boolean,
  ) {}

  start({ hook_id: id, hook_event: event }: HookStarted): void {
    if (event !== 'PermissionRequest') return;
    this.begun += 1;
    this.deciding.add(id);
  }

  end({ hook_id: id, hook_name: name, outcome, exit_code: code }: HookEnded): void {
    this.deciding.delete(id);
    for (const check of this.waiting) check();
    if (outcome !== 'error' || code === BLOCKS) return;
    // What it printed may hold a variable's value.
    const text =
      code === NOT_FOUND && this.lacksScripts
        ? "A hook's script is not in this worktree, so the main checkout's runs in its place."
        : `A Claude Code hook for ${name} failed${code ? ` with exit code ${code}` : ''}. Check its command in your settings or the repository's.`;
    this.emit({ type: 'warning', text });
  }

  /**
   * Claude Code takes the first answer to a request, so a quick approval would beat a hook that denies it.
   * Resolves once a hook has begun since `begun` was read and none is left, or the request is withdrawn.
   */
  async untilDecided(begun: number, withdrawn: AbortSignal): Promise<void> {
    let check = () => {};
    const decided = new Promise<void>((resolve) => {
      check = () => {
        if (withdrawn.aborted || (this.begun > begun && this.deciding.size === 0)) resolve();
      };
    });
    this.waiting.add(check);
    withdrawn.addEventListener('abort', check);
    check();
    await waitAtMost(this.clock, VERDICT_WAIT_MS, decided);
    this.waiting.delete(check);
  }
}
