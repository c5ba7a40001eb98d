import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { fingerprintWith } from '../../src/supervisor/environment/fingerprint.ts';
import { Logins } from '../../src/supervisor/environment/logins.ts';
import { recovered, variablesFrom } from '../../src/supervisor/environment/variables.ts';
import { findExecutable } from '../../src/system/environment.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { SYSTEM_PATH as PATH } from '../rig/places.ts';
import { keyBehind, startSshAgent, testWithSshAgent } from '../rig/ssh-agent.ts';

const fingerprint = fingerprintWith('made-up');

function openLogins(sockets = temporaryDirectory()) {
  const logins = new Logins(sockets);
  onTestFinished(() => logins.close());
  /** What a session gets that this client starts. */
  function start(client: Record<string, string>) {
    logins.note(client);
    return logins.variablesFor(variablesFrom(client, fingerprint));
  }
  return { logins, sockets, start };
}

testWithSshAgent.each(['SIGTERM', 'SIGKILL'])(
  'a session keeps its own SSH agent until %s ends that, and then reaches the newest',
  async (signal) => {
    const { logins, start } = openLogins();
    const own = await startSshAgent('own');
    const older = await startSshAgent('older');
    const newest = await startSshAgent('newest');
    const session = start({ SSH_AUTH_SOCK: own.socket });
    // The pane of an old login may well be the last to call.
    for (const { socket } of [newest, older]) logins.note({ SSH_AUTH_SOCK: socket });
    expect(await keyBehind(session)).toBe('own');
    await own.end(signal);
    expect(await keyBehind(session)).toBe('newest');
    await newest.end(signal);
    expect(await keyBehind(session)).toBe('older');
    await older.end(signal);
    expect(await keyBehind(session)).toBeUndefined();
  },
);

testWithSshAgent(
  'the socket of a dropped link, which accepts and never answers, is passed over',
  async () => {
    const { logins, start } = openLogins();
    const dropped = await startSshAgent('dropped');
    const session = start({ SSH_AUTH_SOCK: dropped.socket });
    dropped.freeze();
    logins.note({ SSH_AUTH_SOCK: (await startSshAgent('back')).socket });
    expect(await keyBehind(session)).toBe('back');
  },
);

testWithSshAgent(
  'a process that outlived the supervisor reaches the login that started the next',
  async () => {
    const first = openLogins();
    const client = { SSH_AUTH_SOCK: '/tmp/ssh-gone/agent.1' };
    const session = first.start(client);
    first.logins.close();

    const { logins } = openLogins(first.sockets);
    const own = { SSH_AUTH_SOCK: (await startSshAgent('back')).socket };
    logins.note(own);
    const { fingerprints } = variablesFrom(client, fingerprint);
    expect(logins.variablesFor(recovered(fingerprints, own, fingerprint))).toEqual(session);
    expect(await keyBehind(session)).toBe('back');
  },
);

testWithSshAgent.skipIf(!findExecutable('tmux', { PATH }) && !process.env.CI)(
  'coming back to a dashboard in tmux is enough, though that starts no client',
  async () => {
    const server = join(temporaryDirectory(), 'tmux');
    const tmux = (...args: string[]) =>
      execa('tmux', ['-S', server, '-f', '/dev/null', ...args], { env: { PATH }, extendEnv: false });
    await tmux('new-session', '-d', 'sleep 600');
    onTestFinished(async () => void (await tmux('kill-server')));
    const session = openLogins().start({
      PATH,
      TMUX: `${server},1,0`,
      SSH_AUTH_SOCK: '/tmp/ssh-gone/agent.1',
    });
    // This is what attaching does, by `update-environment`.
    await tmux('set-environment', 'SSH_AUTH_SOCK', (await startSshAgent('back')).socket);
    expect(await keyBehind(session)).toBe('back');
  },
);

test('a display follows the newest login, and within one login each session keeps its own', () => {
  const { logins } = openLogins();
  const first = { SSH_CONNECTION: 'first', DISPLAY: 'localhost:10' };
  const sessions = [first, { ...first, DISPLAY: ':99' }, { SSH_CONNECTION: 'first' }].map((client) => {
    logins.note(client);
    return variablesFrom(client, fingerprint);
  });
  const displays = () => sessions.map((variables) => logins.variablesFor(variables).DISPLAY);
  expect(displays()).toEqual(['localhost:10', ':99', undefined]);
  logins.note({ SSH_CONNECTION: 'second', DISPLAY: 'localhost:11' });
  logins.note(first);
  logins.note({ SSH_CONNECTION: 'an agent', DISPLAY: ':0', REEVE_AGENT: '1' });
  expect(displays()).toEqual(['localhost:11', ':99', undefined]);
});
