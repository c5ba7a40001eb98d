import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { bundle } from '../../scripts/bundle.js';
import { openPty, type Pty, type PtyOptions } from '../rig/pty.ts';
import { expectRestored } from './restored.ts';
// Each test starts a program in a pseudo-terminal.
import '../rig/slow.ts';

const folder = mkdtempSync(join(tmpdir(), 'reeve-terminal-'));
const program = join(folder, 'echo.cjs');
const node = process.execPath;

beforeAll(() => bundle(['test/terminal/programs/echo.tsx'], folder));
afterAll(() => rmSync(folder, { recursive: true }));

function run(command: string, args: string[], options: PtyOptions = {}) {
  const cwd = mkdtempSync(join(folder, 'run-'));
  const pty = openPty(command, args, { ...options, cwd, env: { PATH: process.env.PATH, ...options.env } });
  onTestFinished(() => pty.close());
  return { ...pty, wrote: (name: string) => existsSync(join(cwd, name)) };
}

async function start(options: PtyOptions = {}) {
  const pty = run(node, [program], options);
  await pty.waitFor('frame 0');
  return pty;
}

/** Runs the program from an interactive shell, which has job control. */
async function startInShell() {
  const pty = run('bash', ['--norc', '--noediting'], { env: { PS1: 'shell$ ' } });
  pty.write(`'${node}' '${program}'; echo "left with $?"\r`);
  await pty.waitFor('frame 0');
  return pty;
}

const ctrl = (letter: string) => String.fromCharCode(letter.charCodeAt(0) - 96);

describe('opening', () => {
  test('without a terminal it says what to do', async () => {
    const { stderr, exitCode } = await execa(node, [program], { reject: false });
    expect(stderr).toMatch(/^The dashboard needs a terminal.*ssh -t.*\.$/);
    expect(exitCode).toBe(1);
  });

  test('a dumb terminal gets one sentence and no sequence', async () => {
    const pty = run(node, [program], { env: { TERM: 'dumb' } });
    expect(await pty.exited).toBe(1);
    expect(pty.output()).toMatch(/^TERM=dumb.*\.\r\n$/);
  });

  test('it takes the alternate screen, pastes, focus and the mouse', async () => {
    const pty = await start();
    expect(pty.emulator.buffer.active.type).toBe('alternate');
    expect(pty.emulator.modes).toMatchObject({
      bracketedPasteMode: true,
      sendFocusMode: true,
      mouseTrackingMode: 'vt200',
    });
    expect(pty.output()).not.toContain('\x1b[>4;2m');
  });

  test('under tmux it asks for modified keys, and takes that back', async () => {
    const pty = await start({ env: { TMUX: 'set' } });
    pty.write(ctrl('c'));
    await pty.exited;
    expect(pty.output()).toMatch(/\[>4;2m.*\[>4;0m/s);
  });
});

describe('restoring', () => {
  test('closing restores the terminal and lets the process end', async () => {
    const pty = await start();
    pty.write(ctrl('c'));
    expect(await pty.exited).toBe(0);
    expectRestored(pty);
  });

  test.each(['SIGTERM', 'SIGINT', 'SIGQUIT', 'SIGHUP', 'SIGUSR2'])(
    '%s tells the program and restores',
    async (signal) => {
      const pty = await start();
      process.kill(pty.pid, signal);
      expect(await pty.exited).toBe(0);
      expect(pty.wrote('ended')).toBe(true);
      expectRestored(pty);
    },
  );

  test('a sudden exit restores', async () => {
    const pty = await start();
    pty.write(ctrl('e'));
    expect(await pty.exited).toBe(7);
    expectRestored(pty);
  });

  test.each([
    ['handler', 't'],
    ['promise', 'r'],
    ['view', 'v'],
  ])('a broken %s leaves its error on the normal screen', async (what, key) => {
    const pty = await start({ rows: 50 });
    pty.write(ctrl(key));
    expect(await pty.exited).toBe(1);
    expectRestored(pty);
    expect(pty.screen()).toMatch(new RegExp(`^reeve: The dashboard crashed.*\nError: broken ${what}`));
  });

  test('a hang-up tells the program, which ends cleanly', async () => {
    const pty = await start();
    pty.hangUp();
    expect(await pty.exited).toBe(0);
    expect(pty.wrote('ended')).toBe(true);
  });

  test('Ctrl+Z gives the shell its terminal, and fg takes it back at its new size', async () => {
    const pty = await startInShell();
    pty.write(`abc${ctrl('z')}`);
    await pty.waitFor('Stopped');
    expectRestored(pty);
    pty.resize(70, 20);
    pty.write('stty -a | grep -o ".icanon"; fg\r');
    await pty.waitFor('70x20');
    expect(pty.output()).toMatch(/ icanon\r\n/);
    pty.write('d');
    await pty.waitFor('>abcd');
  });

  test('a lent terminal is an ordinary one, and comes back painted', async () => {
    const pty = await start();
    pty.write(ctrl('g'));
    await pty.waitFor('lent');
    expectRestored(pty);
    pty.write('thanks\r');
    await pty.waitFor('back with 0');
    expect(pty.screen()).toContain('100x30 frame 0');
  });

  test('keys that come while a slow terminal is handed over are not lost without a word', async () => {
    const pty = await start();
    const resume = pty.stall();
    pty.write(`${ctrl('f')}${ctrl('g')}`);
    await expect.poll(pty.output).toContain('\x1b[?1049l');
    pty.write('early');
    resume();
    await pty.waitFor(/came too early.*lent/s);
  });

  test('Ctrl+C in the borrowing program does not end ours', async () => {
    const pty = await start();
    pty.write(ctrl('g'));
    await pty.waitFor('lent');
    pty.write(ctrl('c'));
    await pty.waitFor('back with null');
    expect(pty.wrote('ended')).toBe(false);
  });

  test('nor does one that is handled just after the borrowing program has ended', async () => {
    const pty = await start();
    pty.write(ctrl('b'));
    await pty.waitFor('still here');
    expect(pty.wrote('ended')).toBe(false);
  });

  test('answers that are still under way do not end up in the shell', async () => {
    const pty = await startInShell();
    const resume = pty.stall();
    pty.write(`${ctrl('f')}${ctrl('c')}`);
    await expect.poll(pty.output).toContain('\x1b[?1049l');
    resume();
    await pty.waitFor('left with 0');
    pty.write('echo "$((6 * 7))."\r');
    await pty.waitFor('42.');
    expect(pty.screen()).not.toContain('0n');
  });
});

describe('drawing', () => {
  test('a key costs its own bytes, and an unchanged frame none', async () => {
    const pty = await start();
    pty.write('a');
    await pty.waitFor('>a');
    const before = pty.output().length;
    pty.write('한글');
    await pty.waitFor('>a한글');
    expect(pty.output().slice(before)).toBe('한글');
    expect(pty.cursor()).toEqual({ x: 6, y: 0 });
  });

  test('Esc arrives by itself, and a paste as one piece', async () => {
    const pty = await start();
    pty.write('\x1b');
    await pty.waitFor('escape');
    pty.write('\x1b[200~y\rq\x1b[201~');
    await pty.waitFor('pasted "y\\nq"');
    expect(pty.screen()).toMatch(/^>\n/);
  });

  test('sequences in text never reach the terminal', async () => {
    const pty = await start();
    expect(pty.output()).not.toContain('title');
    expect(pty.screen()).toBe(`>\n◆ ready │ 漢é\n100x30 frame 0.${'\n'.repeat(27)}`);
  });

  test('after any resizes, down to one cell, the screen equals a fresh one', async () => {
    const pty = await start({ columns: 120 });
    const fresh = pty.screen();
    for (let columns = 115; columns > 0; columns -= 5) pty.resize(columns, Math.ceil(columns / 4));
    pty.resize(1, 1);
    pty.write('a');
    await expect.poll(pty.screen).toBe('…');
    pty.resize(120, 30);
    await expect.poll(pty.screen).toBe(fresh.replace('>', '>a'));
  });

  test('redrawing repairs a screen that something else wrote on', async () => {
    const pty = await start();
    const fresh = pty.screen();
    await new Promise<void>((resolve) => pty.emulator.write('\r\nBroadcast message', resolve));
    pty.write(ctrl('l'));
    await expect.poll(pty.screen).toBe(fresh);
  });

  test('a stalled link gets the last frame and few others, and only then does it count as shown', async () => {
    const pty = await start();
    pty.write('a');
    await pty.waitFor('>a');
    const resume = pty.stall();
    pty.write(ctrl('f'));
    await expect.poll(() => pty.wrote('flooded')).toBe(true);
    expect(pty.wrote('shown')).toBe(false);
    resume();
    await pty.waitFor('frame 200.');
    await expect.poll(() => pty.wrote('shown')).toBe(true);
    expect(pty.output().length).toBeLessThan(10_000);
  });

  test('a terminal that neither reads nor answers does not block the program', async () => {
    const pty = run(node, [program]);
    const resume = pty.stall();
    await expect.poll(pty.output).toContain('frame 0');
    const readAgain = pty.stopReading();
    pty.write(ctrl('f'));
    await expect.poll(() => pty.wrote('flooded')).toBe(true);
    readAgain();
    await expect.poll(() => pty.wrote('shown')).toBe(true);
    resume();
    await pty.waitFor('frame 200.');
  });
});

describe('environments', () => {
  const statusCell = (pty: Pty) => pty.emulator.buffer.active.getLine(1)?.getCell(0);

  test.each([{ CI: 'true' }, { DEV: 'true' }])('%o changes nothing', async (env) => {
    const cell = statusCell(await start({ env }));
    expect([cell?.getChars(), cell?.getFgColor(), Boolean(cell?.isBold())]).toEqual(['◆', 2, true]);
  });

  test('NO_COLOR drops colour and keeps emphasis', async () => {
    const cell = statusCell(await start({ env: { NO_COLOR: '1' } }));
    expect([cell?.isFgDefault(), Boolean(cell?.isBold())]).toEqual([true, true]);
  });

  test('outside UTF-8, symbols become ASCII and keep their cells', async () => {
    const pty = await start({ env: { LC_ALL: 'C' } });
    expect(pty.screen()).toContain('! ready | ? e');
    expect(pty.output()).toMatch(/^\p{ASCII}*$/u);
  });

  test('a screen reader gets labels as plain lines, also after a redraw', async () => {
    const pty = await start({ env: { INK_SCREEN_READER: 'true' } });
    pty.write(`a${ctrl('l')}\t`);
    await pty.waitFor('status: tab');
    await expect.poll(() => pty.screen().trim()).toBe('>a\nstatus: tab\n100x30 frame 0.');
    expect(pty.output()).not.toContain('title');
    pty.write(ctrl('c'));
    expect(await pty.exited).toBe(0);
    expectRestored(pty);
  });
});
