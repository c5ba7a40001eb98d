import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { bundle } from '../../scripts/bundle.js';
import { findExecutable } from '../../src/system/environment.ts';
import type { Multiplexer } from '../../src/terminal/terminal.ts';
import { SYSTEM_PATH } from '../rig/places.ts';
import { openPty } from '../rig/pty.ts';
// Each test starts a program in a pseudo-terminal.
import '../rig/slow.ts';

const PATH = [SYSTEM_PATH, process.env.PATH].join(delimiter);
const hasBoth = ['tmux', 'screen'].every((name) => findExecutable(name, { PATH }));
const folder = mkdtempSync(join(tmpdir(), 'reeve-mux-'));
const [COPY, ANNOUNCE] = ['\x0b', '\x0e'];
const PASSTHROUGH = 'set -g allow-passthrough on';
/** Far more than screen takes in one string. */
const TEXT = `${'naïve 漢字 \\ '.repeat(2000)}\nend`;

beforeAll(() => bundle(['test/terminal/programs/echo.tsx'], folder));
afterAll(() => rmSync(folder, { recursive: true }));

interface Options {
  tmuxConfig?: string;
  env?: NodeJS.ProcessEnv;
  /** As past an SSH hop, where only TERM is left. */
  withoutVariables?: boolean;
}

/** The program inside these multiplexers, the nearest first, each with a server of the test's own. */
async function start(multiplexers: Multiplexer[], options: Options = {}) {
  const cwd = mkdtempSync(join(folder, 'run-'));
  writeFileSync(join(cwd, 'to-copy'), TEXT);
  writeFileSync(join(cwd, 'tmux.conf'), options.tmuxConfig ?? '');
  writeFileSync(join(cwd, 'screenrc'), 'startup_message off\n');
  const screens = mkdtempSync(join(cwd, 's'));
  const env = { HOME: cwd, SCREENDIR: screens, SHELL: '/bin/sh', SSH_TTY: 'set', PATH, ...options.env };
  const starters = {
    tmux: ['tmux', '-S', join(cwd, 'tmux.sock'), '-f', 'tmux.conf', 'new-session'],
    screen: ['screen', '-U', '-c', 'screenrc', '-S', 'test'],
  };
  const [command = '', ...args] = [
    ...multiplexers.toReversed().flatMap((name) => starters[name]),
    ...(options.withoutVariables ? ['env', '-u', 'STY', '-u', 'TMUX'] : []),
    ...['sh', '-c', '"$0" "$1"; echo left; exec cat', process.execPath, join(folder, 'echo.cjs')],
  ];
  const pty = openPty(command, args, { cwd, env, columns: 120 });
  const run = (program: string, ...rest: string[]) =>
    execa(program, rest, { env, extendEnv: false, reject: false });
  const tmux = (...rest: string[]) => run('tmux', '-S', join(cwd, 'tmux.sock'), ...rest);
  onTestFinished(async () => {
    await run('screen', '-S', 'test', '-X', 'quit');
    await tmux('kill-server');
    await pty.close();
  });

  const outside = { clipboard: '', notification: '', title: '' };
  pty.emulator.parser.registerOscHandler(52, (data) => {
    outside.clipboard = Buffer.from(data.replace(/^\w*;/, ''), 'base64').toString();
    return true;
  });
  pty.emulator.parser.registerOscHandler(9, (data) => {
    outside.notification = data;
    return true;
  });
  pty.emulator.onTitleChange((title) => {
    outside.title = title;
  });
  await pty.waitFor('frame 0');
  return { ...pty, outside, tmux, cwd };
}

describe.skipIf(!hasBoth && !process.env.CI)('in real multiplexers', () => {
  test.each<[string, Multiplexer[], Options]>([
    ['screen', ['screen'], {}],
    ['screen, past an SSH hop', ['screen'], { withoutVariables: true }],
    ['tmux', ['tmux'], { tmuxConfig: PASSTHROUGH }],
    ['tmux, past an SSH hop', ['tmux'], { tmuxConfig: PASSTHROUGH, withoutVariables: true }],
    ['tmux inside screen', ['tmux', 'screen'], { tmuxConfig: PASSTHROUGH }],
    ['screen inside tmux', ['screen', 'tmux'], { tmuxConfig: PASSTHROUGH }],
  ])('a copy and a notification reach the terminal outside %s', async (_, multiplexers, options) => {
    const { write, waitFor, screen, outside } = await start(multiplexers, options);
    write(COPY);
    await waitFor('Copied 2 lines.');
    await expect.poll(() => outside.clipboard).toBe(TEXT);
    write(ANNOUNCE);
    await expect.poll(() => outside.notification).toMatch(/^reeve: b[ěe]h wants to run a\\b$/);
    expect(screen()).not.toMatch(/tmux;|52;c|wants to run/);
  });

  test.each<[Multiplexer[]]>([[['tmux']], [['screen', 'tmux']]])(
    'a copy arrives with tmux as it is installed: %j',
    async (multiplexers) => {
      const { write, outside } = await start(multiplexers);
      write(COPY);
      await expect.poll(() => outside.clipboard).toBe(TEXT);
    },
  );

  test.each<[Multiplexer[], Options, string]>([
    [['tmux', 'screen'], {}, 'to get past screen, run `tmux set -g allow-passthrough on`.'],
    [['tmux'], { env: { TERM: 'rxvt' } }, 'for the clipboard, run'],
    [['tmux'], { env: { TERM: 'linux' } }, 'a console has no clipboard.'],
  ])("a copy that gets no further than tmux's buffer says so: %j %j", async (multiplexers, options, why) => {
    const { write, waitFor, outside, tmux } = await start(multiplexers, options);
    write(COPY);
    await waitFor(`Copied only to tmux's buffer: ${why}`);
    expect((await tmux('show-buffer')).stdout).toBe(TEXT);
    expect(outside.clipboard).toBe('');
  });

  test('under screen the title shows, and goes when the program leaves', async () => {
    const { write, waitFor, outside } = await start(['screen'], { env: { TERM: 'xterm' } });
    write(ANNOUNCE);
    const shown = () => outside.title;
    await expect.poll(shown).toContain('beh needs you');
    write('\x03');
    await waitFor('left');
    await expect.poll(shown).not.toContain('needs you');
  });

  test.each<[Multiplexer[]]>([[['tmux']], [['screen']], [['tmux', 'screen']]])(
    'a paste keeps its line breaks and tabs, with extended keys: %j',
    async (multiplexers) => {
      const { write, waitFor, emulator } = await start(multiplexers, {
        tmuxConfig: 'set -s extended-keys on',
      });
      await expect.poll(() => emulator.modes.bracketedPasteMode).toBe(true);
      write('\x1b[200~a\nb\r\nc\td\x1b[106;5ue\x1b[201~');
      await waitFor('pasted "a\\nb\\nc\\td\\ne"');
    },
  );
});

describe('a terminal without OSC 52', () => {
  test.each([
    [{ TERM: 'linux' }, 'Cannot copy: a console has no clipboard.'],
    [{ VTE_VERSION: '7006' }, 'Cannot copy: this terminal takes no text from programs. Install wl-copy'],
    [{ TERM_PROGRAM: 'Apple_Terminal' }, 'Cannot copy: this terminal takes no text from programs.'],
  ])('says that it cannot copy: %j', async (env, report) => {
    const { write, waitFor } = await start([], { env });
    write(COPY);
    await waitFor(report);
  });

  test("copies through the desktop's program", async () => {
    const bin = mkdtempSync(join(folder, 'bin-'));
    writeFileSync(join(bin, 'wl-copy'), '#!/bin/sh\ncat > taken\n', { mode: 0o755 });
    const env = { VTE_VERSION: '7006', WAYLAND_DISPLAY: 'none', PATH: bin + delimiter + PATH };
    const { write, waitFor, cwd } = await start([], { env });
    write(COPY);
    await waitFor('Copied 2 lines. │');
    expect(readFileSync(join(cwd, 'taken'), 'utf8')).toBe(TEXT);
  });
});
