/** A real sshd on loopback with throw-away keys, and in front of it a wire for each host that can be cut or frozen. */
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Defer } from './clean-up.ts';
import { REEVE } from './places.ts';

const SSHD = '/usr/sbin/sshd';
/** In a user namespace, sshd takes itself for root and cannot drop its rights. */
export const hasSshd = existsSync(SSHD) && readFileSync('/proc/self/setgroups', 'utf8').trim() === 'allow';

type Direction = 'out' | 'back';

/** Runs Reeve with this environment alone, whatever the login shell has. */
export function commandFor(env: Record<string, string>, launcher = REEVE): string {
  const words = [
    'env',
    '-i',
    ...Object.entries(env).map((entry) => entry.join('=')),
    process.execPath,
    launcher,
  ];
  return words.map((word) => `'${word}'`).join(' ');
}

export async function startSsh(root: string, defer: Defer) {
  const at = (name: string) => join(root, 'ssh', name);
  mkdirSync(at('bin'), { recursive: true });
  for (const key of ['host', 'user', 'stranger'])
    await execa('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
  if (userInfo().uid === 0) mkdirSync('/run/sshd', { recursive: true });
  const serverOptions = [
    `HostKey ${at('host')}`,
    `AuthorizedKeysFile ${at('user.pub')}`,
    'StrictModes no',
    'UsePAM no',
    'PermitUserRC no',
    'KbdInteractiveAuthentication no',
    `SetEnv HOME=${root}`,
  ];
  writeFileSync(at('sshd_config'), serverOptions.join('\n'));
  writeFileSync(
    at('known_hosts'),
    `rig ${readFileSync(at('host.pub'))}changed ${readFileSync(at('stranger.pub'))}`,
  );
  // ssh takes its config from the account's home, whatever HOME says.
  writeFileSync(at('bin/ssh'), `#!/bin/sh\nexec /usr/bin/ssh -F '${at('config')}' "$@"\n`);
  chmodSync(at('bin/ssh'), 0o755);
  let config = '';

  /** Makes `ssh NAME` lead here. `options` go before the usual ones, and so replace them. */
  async function addTarget(name: string, options: string[] = []) {
    const wire = await openWire(await startServer(), defer);
    const usual = [
      'HostName 127.0.0.1',
      `Port ${wire.port}`,
      'HostKeyAlias rig',
      `UserKnownHostsFile ${at('known_hosts')}`,
      'GlobalKnownHostsFile /dev/null',
      'IdentitiesOnly yes',
      'IdentityAgent none',
    ];
    const key = options.some((option) => option.startsWith('IdentityFile'))
      ? []
      : [`IdentityFile ${at('user')}`];
    config += [`Host ${name}`, ...options, ...usual, ...key, ''].join('\n');
    writeFileSync(at('config'), config);
    return wire;
  }

  let server: Promise<number> | undefined;
  function startServer(): Promise<number> {
    server ??= (async () => {
      const port = await freePort();
      const sshd = execa(
        SSHD,
        [
          '-D',
          '-e',
          '-f',
          at('sshd_config'),
          '-o',
          `ListenAddress=127.0.0.1:${port}`,
          '-o',
          'PidFile=none',
          '-o',
          'MaxStartups=100',
        ],
        { reject: false, buffer: false },
      );
      defer(() => sshd.kill());
      const [said] = await once(sshd.stderr, 'data');
      if (!String(said).includes('listening')) throw new Error(`sshd did not start: ${said}`);
      sshd.stderr.resume();
      return port;
    })();
    return server;
  }

  return { bin: at('bin'), strangerKey: at('stranger'), addTarget };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

async function openWire(target: number, defer: Defer) {
  const sockets = new Set<Socket>();
  const held: (() => void)[] = [];
  const frozen = new Set<Direction>();
  let isDown = false;

  function carry(from: Socket, to: Socket, direction: Direction): void {
    const pass = (act: () => void) => (frozen.has(direction) ? held.push(act) : act());
    sockets.add(from.setNoDelay());
    from.on('data', (data) => {
      wire.bytes += data.length;
      pass(() => to.write(data));
    });
    from.on('error', () => {}).on('close', () => pass(() => to.end()));
  }

  const server = createServer((client) => {
    if (isDown) return void client.destroy();
    const upstream = connect(target, '127.0.0.1');
    carry(client, upstream, 'out');
    carry(upstream, client, 'back');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const wire = {
    port: (server.address() as AddressInfo).port,
    /** Both ways together, as they cross the network. */
    bytes: 0,
    /** Holds what is sent, and closes nothing. */
    freeze(...directions: Direction[]) {
      for (const direction of directions.length > 0 ? directions : (['out', 'back'] as const))
        frozen.add(direction);
    },
    /** Delivers what was held, and takes new connections. */
    mend() {
      isDown = false;
      frozen.clear();
      for (const act of held.splice(0)) act();
    },
    /** Breaks the connections, and loses what was held. */
    cut({ forGood = false } = {}) {
      isDown = forGood;
      frozen.clear();
      held.length = 0;
      for (const socket of sockets) socket.destroy();
      sockets.clear();
    },
  };
  defer(() => {
    wire.cut();
    server.close();
  });
  return wire;
}
