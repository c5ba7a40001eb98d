/** Calls a person who is looking elsewhere: the bell, the window's title and a desktop notification. */

import { writeSync } from 'node:fs';
import { toAscii } from './ascii.ts';
import { cleanLine } from './clean.ts';
import { abilitiesOf } from './modes.ts';
import { multiplexersOf, passedThrough } from './multiplexers.ts';
import { firstBytes, operatingSystemCommand } from './osc.ts';
import type { Terminal } from './terminal.ts';

export interface AlertChannels {
  bell: boolean;
  title: boolean;
  desktop: boolean;
}

const BELL = '\x07';
const SAVE_TITLE = '\x1b[22;0t';
const RESTORE_TITLE = '\x1b[23;0t';
/** Several terminals drop a notification of more than about 250 bytes. */
const NOTIFICATION_BYTES = 200;

export class Announcer {
  /** Null while the terminal has its own. */
  private title: string | null = null;
  private hasEnded = false;

  constructor(
    private readonly terminal: Terminal,
    private readonly channels: AlertChannels,
    private readonly environment: NodeJS.ProcessEnv,
  ) {
    // A signal closes the terminal before anyone else could give the title back.
    terminal.onEnd(() => this.end());
  }

  announce(text: string): void {
    const { bell, desktop } = this.channels;
    const sequence = (bell ? BELL : '') + (desktop ? this.notification(text) : '');
    if (sequence !== '') this.terminal.send(sequence);
  }

  setTitle(text: string): void {
    if (!this.channels.title || this.hasEnded) return;
    if (this.title === null) {
      this.terminal.send(SAVE_TITLE);
      process.on('exit', this.restoreTitleAtExit);
    }
    this.title = text;
    this.terminal.send(operatingSystemCommand(`2;${this.safeText(text)}`));
  }

  /** The shell gets its own title back. The terminal holds ours until the process continues. */
  suspend(): void {
    const { title } = this;
    this.restoreTitle();
    this.terminal.suspend();
    if (title !== null) this.setTitle(title);
  }

  /** Call it before closing the terminal. */
  end(): void {
    this.hasEnded = true;
    this.restoreTitle();
  }

  private restoreTitle(): void {
    if (this.title === null) return;
    this.title = null;
    process.off('exit', this.restoreTitleAtExit);
    this.terminal.send(this.titleRestored());
  }

  private readonly restoreTitleAtExit = (): void => {
    try {
      writeSync(process.stdout.fd, this.titleRestored());
    } catch {
      // A terminal that is gone has no title.
    }
  };

  /** GNU screen saves no title, so ours is at least taken away. */
  private titleRestored(): string {
    return (this.isInScreen() ? operatingSystemCommand('2;') : '') + RESTORE_TITLE;
  }

  private notification(text: string): string {
    // A semicolon would start the sequence's next field.
    const body = firstBytes(this.safeText(text).replaceAll(';', ','), NOTIFICATION_BYTES);
    const sequence = operatingSystemCommand(notificationLead(this.environment) + body);
    return passedThrough(multiplexersOf(this.terminal, this.environment), sequence);
  }

  /**
   * To a terminal that does not read UTF-8, some of its bytes are controls that end the sequence. GNU screen keeps
   * only the low byte of each character, which makes ESC of `ě`.
   */
  private safeText(text: string): string {
    const line = cleanLine(text);
    const takesUnicode = abilitiesOf(this.environment).unicode && !this.isInScreen();
    return takesUnicode ? line : line.replace(/\P{ASCII}/gu, toAscii);
  }

  private isInScreen(): boolean {
    return multiplexersOf(this.terminal, this.environment).includes('screen');
  }
}

/** Our name goes first, since OSC 9 reads a leading number as a command. */
function notificationLead({
  TERM = '',
  KITTY_WINDOW_ID,
  VTE_VERSION,
  KONSOLE_VERSION,
}: NodeJS.ProcessEnv): string {
  if (KITTY_WINDOW_ID || TERM === 'xterm-kitty') return '99;;reeve: ';
  return VTE_VERSION || KONSOLE_VERSION || /^(foot|rxvt)/.test(TERM) ? '777;notify;reeve;' : '9;reeve: ';
}
