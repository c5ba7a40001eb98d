import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { TIMING } from '../../src/dashboard/core/guard.ts';
import { REEVE } from './places.ts';
import { openPty, type PtyOptions } from './pty.ts';
import type { World } from './world.ts';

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
    /** A busy machine can deliver keys late and so spoil their pauses. A person then presses again. */
    async pressUntil(key: string, hasWorked: () => boolean | Promise<boolean>) {
      const press = async () => {
        await sleep(TIMING.repeatMs + 200);
        if (!(await hasWorked())) pty.write(key);
        await sleep(TIMING.typingMs + 100);
        return hasWorked();
      };
      await expect.poll(press).toBe(true);
    },
    async type(text: string, gapMs = 60) {
      for (const character of text) {
        pty.write(character);
        await sleep(gapMs);
      }
    },
    async select(name: string) {
      pty.write(`/${KEYS.ctrlU}${name}${KEYS.enter}`);
      await pty.waitFor(new RegExp(`▸. ${name}`));
    },
  };
}

/** The dashboard of a world that has sessions, once it shows them. */
export async function openDashboard(world: World, options: PtyOptions = {}) {
  const dashboard = openReeve([], { cwd: world.project, ...options, env: { ...world.env, ...options.env } });
  await dashboard.waitFor('▸');
  return dashboard;
}
