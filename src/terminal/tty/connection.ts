import type { Input } from '../input.ts';
import { readKeyboard } from '../keyboard.ts';
import type { Reply } from '../sequences.ts';
import type { Multiplexer } from '../terminal.ts';
import { Link } from './link.ts';
import { Writer } from './writer.ts';

/** How long leaving waits for a stalled terminal, and for one that may never answer. */
const STALL_WAIT_MS = 2000;
const MUTE_WAIT_MS = 300;

interface Options {
  modes: { enter: string; leave: string };
  onInputs(inputs: Input[]): void;
  onMultiplexer(multiplexer: Multiplexer): void;
  /** The terminal has caught up a little. */
  onProgress(): void;
  onHangUp(): void;
}

/** One spell of having the terminal in our modes: from the start or a return, to leaving or lending it. */
export class TtyConnection {
  readonly link: Link;
  private readonly writer: Writer;
  private readonly stopReading: () => void;
  private readonly leaveSequence: string;
  private hasSentLeave = false;
  private isReleased = false;
  private onProgress: () => void;

  constructor({ modes, onInputs, onMultiplexer, onProgress, onHangUp }: Options) {
    this.leaveSequence = modes.leave;
    this.onProgress = onProgress;
    this.writer = new Writer({ onDrain: () => this.onProgress(), onHangUp });
    this.link = new Link(this.writer, () => this.onProgress());
    const onReply = ({ to }: Reply) => {
      if (to === 'tmux' || to === 'screen') onMultiplexer(to);
      else if (to !== 'kitty') this.link.answered(to);
    };
    this.stopReading = readKeyboard({ onInputs, onReply });
    this.link.write(modes.enter);
  }

  get backlog(): number {
    return this.writer.backlog;
  }

  /** Restores the terminal, and stays in raw mode until its answers are in, or the shell would get them as typing. */
  async release(): Promise<void> {
    this.sendLeave();
    await new Promise<void>((resolve) => {
      const isSlow = this.link.answers || this.backlog > 0;
      const timer = setTimeout(resolve, isSlow ? STALL_WAIT_MS : MUTE_WAIT_MS);
      this.onProgress = () => {
        if (!this.isReleased && (this.backlog > 0 || this.link.expectsAnswer)) return;
        clearTimeout(timer);
        resolve();
      };
      this.onProgress();
    });
    this.drop();
  }

  /** The same for a process that is about to end, and cannot wait for answers. */
  releaseNow(): void {
    this.sendLeave();
    this.writer.drainNow(STALL_WAIT_MS);
    this.drop();
  }

  /** Lets go without writing anything more. */
  drop(): void {
    if (this.isReleased) return;
    this.isReleased = true;
    this.link.rest();
    this.writer.close();
    this.stopReading();
    this.onProgress();
  }

  private sendLeave(): void {
    this.link.rest();
    if (!this.hasSentLeave) this.writer.write(this.leaveSequence);
    this.hasSentLeave = true;
  }
}
