import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { TIMING } from '../../src/dashboard/guard.ts';
import { REEVE } from './places.ts';
import { openPty, type PtyOptions } from './pty.ts';

export const KEYS = { enter: '\r', tab: '\t', escape: '\x1b[27u', ctrlC: '\x03', ctrlU: '\x15' };

/** The built `reeve` in a pseudo-terminal, with a person at the keys. */
export function openReeve(args: string[], options: PtyOptions) {
  const pty = openPty(process.execPath, [REEVE, ...args], { columns: 120, rows: 36, ...options });
  onTestFinished(() => pty.close());
  return {
    ...pty,
    /** The pause is part of the input: a key that acts must stand alone. */
    async pressAlone(key: string) {
      await sleep(TIMING.repeatMs + 200);
      pty.write(key);
    },
    async select(name: string) {
      pty.write(`/${KEYS.ctrlU}${name}${KEYS.enter}`);
      await pty.waitFor(new RegExp(`▸. ${name}`));
    },
  };
}
