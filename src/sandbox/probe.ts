/** Whether commands can be confined here. Having the programs proves nothing, so it confines one. */
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { Problem } from '../model/problem.ts';
import { type Environment, findExecutable } from '../system/environment.ts';
import { readText } from '../system/files.ts';
import { lastLine } from '../system/lines.ts';

const WAIT_MS = 10_000;
const PACKAGES = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep', flock: 'util-linux' };
const APPARMOR_SWITCH = 'kernel.apparmor_restrict_unprivileged_userns';

/** The commands that have worked. A fault is looked for anew, as the person may have mended it. */
const proven = new Set<string>();

/** The cause and what to do about it, or null if it works. Never rejects. */
export async function sandboxFault(environment: Environment): Promise<string | null> {
  if (process.platform === 'darwin')
    return tryCommand('/usr/bin/sandbox-exec', ['-p', '(version 1) (allow default)', '/usr/bin/true']);
  if (process.platform !== 'linux') return 'The sandbox needs Linux or macOS.';

  const missing = Object.entries(PACKAGES).filter(([program]) => !findExecutable(program, environment));
  const bwrap = findExecutable('bwrap', environment);
  if (!bwrap || missing.length > 0) {
    const names = missing.map(([, name]) => name);
    return `The sandbox needs ${new Intl.ListFormat('en-GB').format(names)}. Install what is missing, as with \`sudo apt install ${names.join(' ')}\`.`;
  }
  const filter = socketFilter();
  if (!filter)
    return `The sandbox has no filter for sockets on ${process.arch}. If that is x64 or arm64, reinstall Reeve.`;
  const namespaces = ['--unshare-user', '--unshare-pid', '--unshare-net', '--die-with-parent'];
  const mounts = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
  const rights = ['--cap-drop', 'ALL', ...(process.geteuid?.() === 0 ? ['--cap-add', 'CAP_SETFCAP'] : [])];
  return tryCommand(bwrap, [...namespaces, ...mounts, ...rights, '--', filter, '/bin/sh', '-c', ':']);
}

/** For a session that is to have a sandbox. */
export async function refuseWithoutSandbox(environment: Environment): Promise<void> {
  const fault = await sandboxFault(environment);
  if (fault) throw new Problem('failed', `${fault} Or do without it: --no-sandbox.`);
}

/** The runtime's program that keeps a command from Unix sockets. Without it, the runtime would only warn. */
export function socketFilter(): string | null {
  try {
    const manifest = createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime/package.json');
    const path = join(dirname(manifest), 'vendor', 'seccomp', process.arch, 'apply-seccomp');
    return existsSync(path) ? path : null;
  } catch {
    return null;
  }
}

async function tryCommand(program: string, args: string[]): Promise<string | null> {
  if (proven.has(program)) return null;
  const { failed, stderr, shortMessage } = await execa(program, args, {
    cwd: '/',
    env: {},
    extendEnv: false,
    stdin: 'ignore',
    timeout: WAIT_MS,
    killSignal: 'SIGKILL',
    reject: false,
  });
  if (!failed) {
    proven.add(program);
    return null;
  }
  return `The sandbox cannot start a command here (${lastLine(stderr || shortMessage || '')}). ${remedy()}`;
}

function remedy(): string {
  if (process.platform === 'darwin') return 'Start Reeve outside of any other sandbox.';
  return readText(join('/proc/sys', ...APPARMOR_SWITCH.split('.')))?.trim() === '1'
    ? `AppArmor restricts user namespaces, as on Ubuntu 24.04. \`sudo sysctl ${APPARMOR_SWITCH}=0\` lifts that for all programs until the next boot.`
    : 'It needs user namespaces, which a container or `sysctl user.max_user_namespaces` may forbid.';
}
