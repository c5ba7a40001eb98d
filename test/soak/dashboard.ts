import { setTimeout as sleep } from 'node:timers/promises';
import { REEVE } from '../rig/places.ts';
import { openPty, type Pty } from '../rig/pty.ts';
import type { World } from '../rig/world.ts';
import { AGENTS } from './victims.ts';

const COMPOSER = 'Ctrl+G editor';
const CLEAR_LINE = '\x15';
const UP = '\x1b[A';
const ON_TALKER = new RegExp(`▸. (${AGENTS.join('|')}) `);

/** A real dashboard that is typed into, and opened again after it was killed. */
export class Dashboard {
  pty: Pty;

  constructor(private readonly world: World) {
    this.pty = this.open();
  }

  async reopen(): Promise<void> {
    await this.pty.close();
    this.pty = this.open();
  }

  /** Takes the next step towards sending a message to a talker, whatever the screen shows. */
  async type(newMessage: () => string): Promise<void> {
    const { pty } = this;
    if (pty.screen().includes(COMPOSER)) {
      pty.write(CLEAR_LINE + newMessage());
      // Enter in the same breath as text would be taken for part of a paste.
      await sleep(100);
      pty.write('\r');
    } else if (ON_TALKER.test(pty.screen())) pty.write('s');
    // Their group is the first.
    else if (pty.screen().includes('▸')) pty.write(UP);
  }

  /** It has caught up, after whatever was killed. */
  async untilTalkersIdle(): Promise<void> {
    for (const agent of AGENTS) await this.pty.waitFor(`○ ${agent} `);
  }

  private open(): Pty {
    const { env, project: cwd } = this.world;
    return openPty(process.execPath, [REEVE], { env, cwd, columns: 120, rows: 36 });
  }
}
