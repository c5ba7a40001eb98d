/**
 * When work in the background ends, OpenCode wakes its session to say so, also if an interrupt has ended it.
 * Such a turn is stopped as it begins. What it was to be told goes out with the next message.
 */
import { EventEmitter, once } from 'node:events';
import { type Clock, waitAtMost } from '../../../system/clock.ts';
import type { Api } from './api.ts';

const NOTICE_WAIT_MS = 3000;

export class WakeUps {
  /** From an interrupt until the next message. */
  private isHalted = false;
  private readonly news = new EventEmitter<{ stopped: [] }>();

  constructor(
    private readonly api: Api,
    private readonly clock: Clock,
  ) {}

  /** With `hasBackgroundWork`, it also waits for the wake-up, which nobody would stop once the session is closed. */
  async halt(interrupt: () => Promise<void>, hasBackgroundWork: boolean): Promise<void> {
    this.isHalted = true;
    const stopped = hasBackgroundWork && once(this.news, 'stopped');
    await interrupt();
    if (stopped) await waitAtMost(this.clock, NOTICE_WAIT_MS, stopped);
  }

  allow(): void {
    this.isHalted = false;
  }

  /** For a turn that has just begun. */
  async isStopped(sessionID: string): Promise<boolean> {
    if (!this.isHalted) return false;
    await this.api.call('POST', `/session/${sessionID}/interrupt`);
    this.news.emit('stopped');
    return true;
  }
}
