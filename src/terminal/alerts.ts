/** Calls a person who is looking elsewhere: the bell, the window's title and a desktop notification. */

import { writeSync } from 'node:fs';
import { toAscii } from './ascii.ts';
import { cleanLine } from './clean.ts';
import { abilitiesOf } from './modes.ts';
import { firstBytes, operatingSystemCommand, throughTmux } from './osc.ts';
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
    const sequence = (bell ? BELL : '') + (desktop ? notification(text, this.environment) : '');
    if (sequence !== '') this.terminal.send(sequence);
  }

  setTitle(text: string): void {
    if (!this.channels.title || this.hasEnded) return;
    if (this.title === null) {
      this.terminal.send(SAVE_TITLE);
      process.on('exit', restoreTitleAtExit);
    }
    this.title = text;
    this.terminal.send(operatingSystemCommand(`2;${safeText(text, this.environment)}`));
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
    process.off('exit', restoreTitleAtExit);
    this.terminal.send(RESTORE_TITLE);
  }
}

function restoreTitleAtExit(): void {
  try {
    writeSync(process.stdout.fd, RESTORE_TITLE);
  } catch {
    // A terminal that is gone has no title.
  }
}

function notification(text: string, environment: NodeJS.ProcessEnv): string {
  // A semicolon would start the sequence's next field.
  const body = firstBytes(safeText(text, environment).replaceAll(';', ','), NOTIFICATION_BYTES);
  const sequence = operatingSystemCommand(notificationLead(environment) + body);
  return throughTmux(sequence, environment) ?? sequence;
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

/** To a terminal that does not read UTF-8, some of its bytes are controls that end the sequence. */
function safeText(text: string, environment: NodeJS.ProcessEnv): string {
  const line = cleanLine(text);
  return abilitiesOf(environment).unicode ? line : line.replace(/\P{ASCII}/gu, toAscii);
}
