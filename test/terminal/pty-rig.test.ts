import { expect, onTestFinished, test } from 'vitest';
import { openPty } from '../rig/pty.ts';

function run(script: string) {
  const pty = openPty(process.execPath, ['-e', script]);
  onTestFinished(() => pty.close());
  return pty;
}

test('the rig measures wide characters and emoji as a current terminal does', async () => {
  const pty = run(`process.stdout.write('✅漢👩‍💻🇯🇵😀e\u0301')`);
  expect(await pty.exited).toBe(0);
  expect(pty.cursor()).toEqual({ x: 11, y: 0 });
});

test('the rig answers queries', async () => {
  const pty = run(`
    process.stdin.setRawMode(true).on('data', (reply) => console.log(JSON.stringify(String(reply))));
    process.stdout.write('\\x1b[5n');`);
  await pty.waitFor('[0n');
  expect(pty.screen()).toContain('"\\u001b[0n"');
});

test('a wait that times out shows the screen, and a hang-up ends the program', async () => {
  const pty = run(`console.log('ready'); setInterval(() => {}, 1000)`);
  await pty.waitFor(/rea.y/);
  await expect(pty.waitUntilGone('ready', 1)).rejects.toThrow(/shows:\nready/);
  pty.hangUp();
  expect(await pty.exited).toBe(129);
});
