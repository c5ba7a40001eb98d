import { setTimeout as sleep } from 'node:timers/promises';
import { REEVE } from '../rig/places.ts';
import { openPty, type Pty } from '../rig/pty.ts';
import type { World } from '../rig/world.ts';

const COMPOSER = 'Ctrl+G editor';
const CLEAR_LINE = '\x15';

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

  /** Takes the next step towards sending a message to the selected session, whatever the screen shows. */
  async type(newMessage: () => string): Promise<void> {
    const { pty } = this;
    if (pty.screen().includes(COMPOSER)) {
      pty.write(CLEAR_LINE + newMessage());
      // Enter in the same breath as text would be taken for part of a paste.
      await sleep(100);
      pty.write('\r');
    } else if (pty.screen().includes('▸')) pty.write('s');
  }

  private open(): Pty {
    const { env, project: cwd } = this.world;
    return openPty(process.execPath, [REEVE], { env, cwd, columns: 120, rows: 36 });
  }
}
