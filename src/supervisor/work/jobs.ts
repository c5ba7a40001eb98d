import type { AgentEvent } from '../../agents/contract.ts';
import { isSettingUp } from '../../model/busy.ts';
import type { Cancel } from '../../system/clock.ts';
import type { Attendant, LiveSession, Services } from '../runtime/live-session.ts';
import { noteWork } from './policy/index.ts';
import { setUp } from './set-up.ts';

const RECOUNT_MS = 2000;

/** Sets a session's worktree up, and has its work counted again whenever it may have changed. */
export class WorkAttendant implements Attendant {
  private cancelRecount: Cancel | undefined;
  private setup: AbortController | undefined;

  constructor(
    private readonly live: LiveSession,
    private readonly deps: Services,
  ) {}

  sync(): void {
    const isWanted = isSettingUp(this.live.record.session);
    if (isWanted === (this.setup !== undefined)) return;
    this.setup?.abort();
    this.setup = isWanted ? new AbortController() : undefined;
    if (this.setup) void setUp(this.live, this.deps, this.setup.signal);
  }

  hear(event: AgentEvent): void {
    const { tally, clock } = this.deps;
    if (event.type === 'opened') void tally.begin(this.live);
    if (event.type === 'turn-ended' && this.cancelRecount) this.recount();
    if (event.type !== 'item' || event.item.status === 'running') return;
    const { item } = event;
    if (item.kind !== 'reasoning' && item.kind !== 'notice')
      this.live.applyInTurn((step) => noteWork(step, item));
    if (item.kind === 'edit' || item.kind === 'command' || item.kind === 'tool')
      this.cancelRecount ??= clock.after(RECOUNT_MS, () => this.recount());
  }

  stop(): void {
    this.cancelRecount?.();
    this.setup?.abort();
  }

  private recount(): void {
    this.cancelRecount?.();
    this.cancelRecount = undefined;
    void this.deps.tally.refresh(this.live);
  }
}
