/** Real SSH agents, each with one throw-away key. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryDirectory } from './clean-up.ts';
import { SYSTEM_PATH } from './places.ts';

export const testWithSshAgent = test.skipIf(!existsSync('/usr/bin/ssh-agent') && !process.env.CI);

const cleared = (env = {}) => ({ env: { PATH: SYSTEM_PATH, ...env }, extendEnv: false, reject: false });

/** `ssh-add -l` shows the name as its key's comment. */
export async function startSshAgent(name: string) {
  const directory = temporaryDirectory();
  const [socket, key] = [join(directory, 'agent'), join(directory, 'key')];
  const agent = execa('ssh-agent', ['-D', '-a', socket], cleared());
  const end = async (signal: NodeJS.Signals = 'SIGKILL') => {
    agent.kill(signal);
    await agent;
  };
  onTestFinished(() => end());
  await execa('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', name, '-f', key], cleared());
  await expect.poll(() => existsSync(socket)).toBe(true);
  await execa('ssh-add', [key], cleared({ SSH_AUTH_SOCK: socket }));
  return { socket, end, freeze: () => agent.kill('SIGSTOP') };
}

export async function keyBehind({ SSH_AUTH_SOCK }: Record<string, string>): Promise<string | undefined> {
  const { stdout, failed } = await execa('ssh-add', ['-l'], cleared({ SSH_AUTH_SOCK }));
  return failed ? undefined : stdout.split(' ')[2];
}
