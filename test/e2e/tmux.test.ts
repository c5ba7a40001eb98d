import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa, execaSync } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { jumpToPane } from '../../src/dashboard/controls/tmux-pane.ts';
import { TIMING } from '../../src/dashboard/core/guard.ts';
import { REEVE, ROOT, SYSTEM_PATH } from '../rig/places.ts';
import { openPty } from '../rig/pty.ts';
import { createWorld } from '../rig/world.ts';

const hasTmux = !execaSync('tmux', ['-V'], { reject: false }).failed;
const PREFIX = '\x02';
const STRICT = ['--approvals', 'strict'];

/** A tmux server of our own with the lines of docs/tmux.md, and a client attached in a terminal. */
async function openTmux(command: string, variables: Record<string, string> = {}) {
  const world = await createWorld({ touch: [[{ run: 'touch made' }], [{ say: 'Made it.' }]] });
  const [, lines = ''] = /```tmux\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/tmux.md'), 'utf8')) ?? [];
  const [config, socket, bin] = ['tmux.conf', 'tmux.sock', 'bin'].map((name) => join(world.root, name));
  writeFileSync(config, lines);
  mkdirSync(bin);
  writeFileSync(join(bin, 'reeve'), `#!/bin/sh\nexec '${process.execPath}' '${REEVE}' "$@"\n`, {
    mode: 0o755,
  });

  const PATH = [bin, world.env.PATH, SYSTEM_PATH, process.env.PATH].join(delimiter);
  const env = { ...world.env, ...variables, PATH, SHELL: '/bin/sh', LANG: 'C.UTF-8', TERM: 'xterm-256color' };
  const tmux = async (...args: string[]) =>
    (await execa('tmux', ['-S', socket, ...args], { env, extendEnv: false })).stdout;
  const client = openPty('tmux', ['-S', socket, '-f', config, 'new-session', command], {
    env,
    cwd: world.project,
    columns: 120,
    rows: 36,
  });
  onTestFinished(async () => {
    await tmux('kill-server');
    await client.close();
  });
  await client.waitFor('[0] 0:');
  return { world, tmux, client };
}

describe.skipIf(!hasTmux && !process.env.CI)('with the lines of docs/tmux.md', () => {
  test('the jump shows a pane of another tmux session, and says when the pane is gone', async () => {
    const { tmux, client } = await openTmux('sh');
    const id = await tmux('new-session', '-d', '-P', '-F', '#{pane_id}', 'echo over there; exec sh');
    const socket = await tmux('display-message', '-p', '#{socket_path}');
    const inside = { PATH: process.env.PATH, TMUX: `${socket},1,0`, TMUX_PANE: '%0' };
    await jumpToPane({ socket, id }, inside);
    await client.waitFor('over there');
    await expect(jumpToPane({ socket, id: '%99' }, inside)).rejects.toThrow('could not go to its pane');
  });

  test('the status line counts a request, the pane shows it, and the popup answers it and closes', async () => {
    const { world, tmux, client } = await openTmux('cat');
    await world.start('one', 'touch', ...STRICT);
    await client.waitFor(/ ◆ 1 +\d\d:\d\d/);

    client.write(`${PREFIX}W`);
    await client.waitFor(/only watching.*\$ touch made/s);
    await tmux('kill-pane', '-t', ':.1');
    await client.waitUntilGone('touch made');

    client.write(`${PREFIX}A`);
    await client.waitFor(/\$ touch made.*y approve/s);
    await sleep(TIMING.repeatMs);
    client.write('y');
    await expect.poll(() => world.file('made')).toBe('');
    await client.waitUntilGone('┌');
    await client.waitFor(/○ 1 +\d\d:\d\d/);
  });

  test('a request rings from a hidden window, and the title has the count until Reeve leaves', async () => {
    const { world, tmux, client } = await openTmux("printf '\\033]2;mine\\007'; reeve; cat");
    const format = (text: string) => tmux('display', '-p', '-t', ':0', text);
    await client.waitFor('No sessions yet');
    await tmux('new-window', 'cat');
    await world.start('one', 'touch', ...STRICT);
    await expect.poll(() => format('#{window_bell_flag} #{pane_title}')).toBe('1 reeve: 1 needs you');
    await tmux('send-keys', '-t', ':0', 'q');
    await expect.poll(() => format('#{pane_title}')).toBe('mine');
  });

  test('a notification and a copied item reach the terminal outside, and Shift+Enter breaks the line', async () => {
    const { world, tmux, client } = await openTmux('reeve', { KITTY_WINDOW_ID: '1' });
    await client.waitFor('No sessions yet');
    await tmux('split-window', '-l', '3', 'cat');
    await world.start('one', 'touch', ...STRICT);
    await expect.poll(client.output).toContain('\x1b]99;;reeve: one wants to run touch made\x1b\\');

    await tmux('select-pane', '-t', ':.0');
    client.write('\rk');
    await client.waitFor('▌◆ $ touch made');
    client.write('C');
    await expect.poll(client.output).toContain(`;${Buffer.from('$ touch made').toString('base64')}`);

    client.write('sa\x1b[27;2;13~b');
    await client.waitFor(/› a\n +b\n/);
    expect(await world.deliveries('one')).toEqual({ touch: 'delivered' });
  });
});
