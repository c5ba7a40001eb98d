import { expect } from 'vitest';
import type { Pty } from '../rig/pty.ts';

export function expectRestored(pty: Pty): void {
  expect(pty.emulator.buffer.active.type).toBe('normal');
  expect(pty.emulator.modes).toMatchObject({
    bracketedPasteMode: false,
    mouseTrackingMode: 'none',
    sendFocusMode: false,
    wraparoundMode: true,
    synchronizedOutputMode: false,
  });
  const output = pty.output();
  expect(output.split('\x1b[<u').length).toBe(output.split('\x1b[>5u').length);
  expect(output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(output.lastIndexOf('\x1b[?25l'));
}
