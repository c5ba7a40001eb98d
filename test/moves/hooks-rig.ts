/** The real Claude Code with Reeve's hooks, started by the person in a real tmux. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { createWorld } from '../rig/world.ts';

export const hasTmux = !execaSync('tmux', ['-V'], { reject: false }).failed;
export const NAME = 'project';
export const DIALOG = 'Do you want to';

export async function openTerminal(scenes: Record<string, Scene>) {
  const world = await createWorld(scenes);
  const home = world.env.CLAUDE_CONFIG_DIR;
  const onboarded = {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    customApiKeyResponses: { approved: ['made-up'] },
    projects: { [world.project]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(home, '.claude.json'), JSON.stringify(onboarded));
  writeFileSync(join(home, 'settings.json'), JSON.stringify({ permissions: { defaultMode: 'default' } }));
  await world.run('hooks', 'install');

  const socket = join(world.root, 'tmux.sock');
  // The hooks must find this home without being told.
  const { REEVE_HOME, ...rest } = world.env;
  const env = { ...rest, PATH: `${rest.PATH}:${process.env.PATH}`, SHELL: '/bin/sh', TERM: 'xterm-256color' };
  const tmux = async (...args: string[]) =>
    (await execa('tmux', ['-S', socket, ...args], { env, extendEnv: false, cwd: world.project })).stdout;
  await tmux('-f', '/dev/null', 'new-session', '-d', '-x', '100', '-y', '50', 'sh');
  onTestFinished(async () => {
    await tmux('kill-server');
    await expect
      .poll(() => world.processes().filter(({ command }) => /^claude|hook\.js/.test(command)))
      .toEqual([]);
  });

  const screen = () => tmux('capture-pane', '-p');
  const sees = (text: string) => expect.poll(screen).toContain(text);
  const record = (name = NAME) => world.record(name);
  return {
    world,
    socket,
    env,
    tmux,
    screen,
    sees,
    record,
    async start(command: string) {
      await tmux('send-keys', `clear; ${command}`, 'Enter');
      await expect.poll(screen).toMatch(/Claude Code v.*mode on/s);
    },
    async say(text: string) {
      await tmux('send-keys', '-l', text);
      await expect.poll(screen).toMatch(new RegExp(`─\\n❯\\s${text}`));
      await tmux('send-keys', 'Enter');
    },
    /** A dialog ignores keys in its first moments. */
    async answer(key: string) {
      await sees(DIALOG);
      await expect
        .poll(
          async () => {
            if (!(await screen()).includes(DIALOG)) return true;
            await tmux('send-keys', key);
            return false;
          },
          { interval: 700 },
        )
        .toBe(true);
    },
    untilInboxIsEmpty: () => expect.poll(async () => (await record()).requests).toEqual([]),
    untilDone: (words: string) =>
      expect.poll(async () => (await record()).session).toMatchObject({ state: 'idle', activity: words }),
    texts: async (name = NAME) => (await world.items(name)).map(({ text }: { text: string }) => text),
  };
}
