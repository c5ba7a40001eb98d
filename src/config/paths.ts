import { chmodSync, existsSync, lstatSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { describeError, Problem } from '../model/problem.ts';
import { expandHome } from '../system/environment.ts';

export interface Paths {
  /** `$REEVE_HOME` made absolute, if it is set. */
  home: string | undefined;
  config: string;
  hosts: string;
  state: string;
  store: string;
  lock: string;
  /** Says who holds the lock. */
  holder: string;
  fingerprintKey: string;
  logs: string;
  supervisorLog: string;
  processes: string;
  agentFiles: string;
  attachments: string;
  checkpoints: string;
  scratch: string;
  /** The changes to repositories that are under way. */
  journal: string;
  /** Not in `state`, which no agent may edit unasked. */
  worktrees: string;
  sockets: string;
  socket: string;
  handOverSocket: string;
}

/** A socket's whole path must fit in about 100 bytes, and this leaves room for its name. */
const SOCKET_DIRECTORY_BYTES = 72;

export function resolvePaths(environment: NodeJS.ProcessEnv = process.env): Paths {
  const home = environment.REEVE_HOME ? resolve(expandHome(environment.REEVE_HOME, environment)) : undefined;
  const state = home
    ? join(home, 'state')
    : join(xdg(environment, 'XDG_STATE_HOME', '.local/state'), 'reeve');
  const sockets = socketDirectory(state);
  const configuration = home ?? join(xdg(environment, 'XDG_CONFIG_HOME', '.config'), 'reeve');
  return {
    home,
    config: join(configuration, 'config.toml'),
    hosts: join(configuration, 'hosts.json'),
    state,
    store: join(state, 'reeve.db'),
    lock: join(state, 'supervisor.lock'),
    holder: join(state, 'supervisor.holder'),
    fingerprintKey: join(state, 'fingerprint.key'),
    logs: join(state, 'logs'),
    supervisorLog: join(state, 'logs', 'supervisor.log'),
    processes: join(state, 'processes'),
    agentFiles: join(state, 'agents'),
    scratch: join(state, 'scratch'),
    journal: join(state, 'journal'),
    worktrees: join(home ?? join(xdg(environment, 'XDG_DATA_HOME', '.local/share'), 'reeve'), 'worktrees'),
    attachments: join(state, 'attachments'),
    checkpoints: join(state, 'checkpoints'),
    sockets,
    socket: join(sockets, 'supervisor.sock'),
    handOverSocket: join(sockets, 'hand-over.sock'),
  };
}

export function xdg(environment: NodeJS.ProcessEnv, variable: string, fallback: string): string {
  const value = environment[variable];
  return value && isAbsolute(value) ? value : resolve(environment.HOME || homedir(), fallback);
}

/** Never XDG_RUNTIME_DIR, which is removed at logout, nor TMPDIR, which differs from one login to the next. */
function socketDirectory(state: string): string {
  const inState = join(state, 'run');
  if (Buffer.byteLength(inState) <= SOCKET_DIRECTORY_BYTES) return inState;
  // Loaded only here, as it is slow to load and rarely needed.
  const { createHash } = process.getBuiltinModule('node:crypto');
  return `/tmp/reeve-${process.getuid?.()}-${createHash('sha256').update(state).digest('hex').slice(0, 12)}`;
}

export function createDirectories(paths: Paths): void {
  for (const directory of [
    paths.state,
    paths.logs,
    paths.processes,
    paths.agentFiles,
    paths.scratch,
    paths.sockets,
  ]) {
    try {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      if (directory === paths.sockets) checkSocketDirectory(paths);
      chmodSync(directory, 0o700);
    } catch (error) {
      if (error instanceof Problem) throw error;
      throw new Problem(
        'failed',
        `Cannot use ${directory} (${describeError(error)}). Set REEVE_HOME to a directory that you can write.`,
      );
    }
  }
}

/** Clients send their environment to whoever listens there, so it must not be someone else's. */
export function checkSocketDirectory({ sockets }: Paths): void {
  if (!existsSync(sockets)) return;
  const stat = lstatSync(sockets);
  if (stat.isDirectory() && stat.uid === process.getuid?.()) return;
  throw new Problem(
    'failed',
    `${sockets} is not a directory of yours. Remove it, or set REEVE_HOME to another place.`,
  );
}
