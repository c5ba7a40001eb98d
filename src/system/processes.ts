/**
 * The agent processes that Reeve started. Each is recorded in a file, so that a later supervisor
 * can adopt or end it, and each ends together with all that it started in turn.
 */

import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { sleep, systemClock } from './clock.ts';
import type { Environment } from './environment.ts';
import { readJson } from './files.ts';
import {
  commandLineOf,
  findProcess,
  hasVariable,
  havingVariables,
  isRunning,
  isSuspended,
  listProcesses,
  type ProcessIdentity,
} from './process-table.ts';
import { asStdio } from './stdio.ts';

const OwnedProcess = z.object({
  key: z.string(),
  pid: z.number(),
  startTime: z.string(),
  /** Inherited through the environment, so it finds descendants that left the group and lost their parent. */
  mark: z.string(),
  /** Only of a server. They tell it from the rest of its group, if `pid` was just its launcher. */
  args: z.array(z.string()).optional(),
  byPerson: z.boolean().optional(),
  log: z.string(),
  /** Where this run's output begins in the log. */
  logOffset: z.number(),
});
export type OwnedProcess = z.infer<typeof OwnedProcess>;

export interface Launch {
  executable: string;
  args: string[];
  environment: Environment;
  cwd?: string;
  /** The person's own command. It is ended like an agent's process, but not taken for one. */
  byPerson?: boolean;
}

const GRACE_MS = 2000;
const KILL_ROUNDS = 3;

export class Processes {
  private readonly claimed = new Set<string>();
  /** Those that it has started or adopted, which it must know even if their files are deleted. */
  private readonly own = new Map<string, OwnedProcess>();

  constructor(private readonly paths: Record<'state' | 'logs' | 'processes', string>) {}

  /** The server recorded under this key, if it still runs. */
  adopt(key: string): OwnedProcess | null {
    this.claimed.add(key);
    const recorded = this.read(key);
    if (!recorded || !isAlive(recorded)) return null;
    this.own.set(key, recorded);
    return recorded;
  }

  /** The recorded processes that still run. It claims none of them. */
  running(): OwnedProcess[] {
    return this.keys()
      .flatMap((key) => this.read(key) ?? [])
      .filter(isAlive);
  }

  /** Starts a server that outlives this process, after ending whatever is left under the same key. */
  async start(key: string, launch: Launch): Promise<OwnedProcess> {
    this.claimed.add(key);
    await this.end(key);
    const { owned, child } = this.launch(key, launch, 'log');
    if (!owned) throw new Error((await child).shortMessage);
    child.unref();
    return owned;
  }

  /**
   * Starts a process that is spoken to over its standard input and output; its errors go to its log.
   * The caller first ends whatever is left under the key. `owned` is null if it could not be started.
   */
  startPiped(key: string, launch: Launch) {
    this.claimed.add(key);
    return this.launch(key, launch, 'pipe');
  }

  async end(key: string): Promise<void> {
    const recorded = this.read(key);
    if (recorded) await endFamily(recorded);
    if (this.read(key)?.mark !== recorded?.mark) return;
    this.own.delete(key);
    rmSync(this.fileFor(key), { force: true });
  }

  /**
   * Ends those that it has started or adopted, without yielding and without touching a file. `exceptRecorded`
   * spares those that another supervisor can find.
   */
  endOwnAtOnce({ exceptRecorded }: { exceptRecorded: boolean }): void {
    const isSpared = ({ key, mark }: OwnedProcess) => exceptRecorded && this.readFile(key)?.mark === mark;
    const leaders = [...this.own.values()].filter((leader) => !isSpared(leader));
    const family = leaders.flatMap(familyOf);
    send(family, 'SIGTERM');
    const deadline = systemClock.now() + GRACE_MS;
    while (family.some(isRunning) && systemClock.now() < deadline)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    for (const targets of leftOver(leaders, family)) send(targets, 'SIGKILL');
  }

  /** Writes the files again that have been deleted. */
  restoreRecords(): void {
    for (const owned of this.own.values()) if (!existsSync(this.fileFor(owned.key))) this.record(owned);
  }

  /** Ends every recorded process that this instance has neither started nor adopted. */
  async endUnclaimed(): Promise<void> {
    const unclaimed = this.keys().filter((key) => !this.claimed.has(key));
    await Promise.all(unclaimed.map((key) => this.end(key)));
  }

  /** Whether this `REEVE_PROCESS` is that of a recorded process, other than the person's own. */
  hasMark(mark: string): boolean {
    return this.keys()
      .map((key) => this.read(key))
      .some((owned) => owned?.mark === mark && !owned.byPerson);
  }

  private keys(): string[] {
    return readdirSync(this.paths.processes).map((file) => basename(file, '.json'));
  }

  private launch(
    key: string,
    { executable, args, environment, cwd, byPerson }: Launch,
    output: 'log' | 'pipe',
  ) {
    const mark = randomUUID();
    const log = join(this.paths.logs, `${key}.log`);
    const descriptor = asStdio(openSync(log, 'a', 0o600));
    try {
      const logOffset = fstatSync(descriptor).size;
      const child = execa(executable, args, {
        cwd: cwd ?? this.paths.state,
        env: { ...environment, ...(!byPerson && { REEVE_AGENT: '1' }), REEVE_PROCESS: mark },
        extendEnv: false,
        detached: true,
        cleanup: false,
        reject: false,
        buffer: false,
        stdin: output === 'pipe' ? 'pipe' : 'ignore',
        stdout: output === 'pipe' ? 'pipe' : descriptor,
        stderr: descriptor,
      });
      if (child.pid === undefined) return { owned: null, child, log };
      const startTime = findProcess(child.pid)?.startTime ?? 'ended';
      const owned = {
        key,
        pid: child.pid,
        startTime,
        mark,
        log,
        logOffset,
        ...(byPerson && { byPerson }),
        ...(output === 'log' && { args }),
      };
      this.record(owned);
      return { owned, child, log };
    } finally {
      closeSync(descriptor);
    }
  }

  private fileFor(key: string): string {
    return join(this.paths.processes, `${key}.json`);
  }

  private record(owned: OwnedProcess): void {
    this.own.set(owned.key, owned);
    writeFileSync(this.fileFor(owned.key), JSON.stringify(owned), { mode: 0o600 });
  }

  private read(key: string): OwnedProcess | undefined {
    return this.own.get(key) ?? this.readFile(key);
  }

  private readFile(key: string): OwnedProcess | undefined {
    return readJson(this.fileFor(key), OwnedProcess);
  }
}

/** What this run of a process has printed. */
export function outputOf({ log, logOffset }: OwnedProcess): string {
  return existsSync(log) ? readFileSync(log).subarray(logOffset).toString() : '';
}

type Leader = Pick<OwnedProcess, 'pid' | 'startTime' | 'mark' | 'args'>;

/** A launcher, such as npm's for Codex, passes its arguments on to the real server, which can outlive it. */
function isAlive(leader: Leader): boolean {
  if (isRunning(leader)) return true;
  const ending = leader.args?.join(' ');
  if (!ending) return false;
  return listProcesses().some(
    ({ pid, group }) => group === leader.pid && isMarked(pid, leader) && commandLineOf(pid).endsWith(ending),
  );
}

/** The pids of an agent's own processes that are suspended. Of a server, these are itself and its launcher. */
export function suspendedIn(leader: Leader): number[] {
  const ending = leader.args?.join(' ') ?? '';
  if (!isAlive(leader)) return [];
  return listProcesses()
    .filter(
      ({ pid, group }) => group === leader.pid && isSuspended(pid) && commandLineOf(pid).endsWith(ending),
    )
    .map(({ pid }) => pid);
}

function isMarked(pid: number, { mark }: Leader): boolean {
  return hasVariable(pid, `REEVE_PROCESS=${mark}`);
}

/** Ends a process and all that it started, by force after a grace period. */
export async function endFamily(leader: Leader): Promise<void> {
  const family = familyOf(leader);
  await signalAndWait(family, 'SIGTERM');
  for (const targets of leftOver([leader], family)) await signalAndWait(targets, 'SIGKILL');
}

/** Ends what one session's commands have left running on a server that goes on for others. */
export function endLeftBy(session: string, serverMark: string): Promise<void> {
  const others = listProcesses().filter(({ pid }) => pid !== process.pid);
  return endProcesses(havingVariables(others, `REEVE_SESSION=${session}`, `REEVE_PROCESS=${serverMark}`));
}

/** Ends just these, by force after a grace period. */
export async function endProcesses(targets: ProcessIdentity[]): Promise<void> {
  await signalAndWait(targets, 'SIGTERM');
  await signalAndWait(targets, 'SIGKILL');
}

/** What still runs, looked up anew for each round: a process may fork between the look and the signal. */
function* leftOver(leaders: Leader[], known: ProcessIdentity[]): Generator<ProcessIdentity[]> {
  for (let round = 0; round < KILL_ROUNDS; round += 1) {
    const left = [...known.filter(isRunning), ...leaders.flatMap(familyOf)];
    if (left.length === 0) return;
    yield left;
  }
}

function familyOf(leader: Leader): ProcessIdentity[] {
  const all = listProcesses().filter(({ pid }) => pid !== process.pid);
  const ownsGroup = isAlive(leader);
  const family = new Set([
    ...all.filter(({ group }) => ownsGroup && group === leader.pid),
    ...havingVariables(all, `REEVE_PROCESS=${leader.mark}`),
  ]);
  // A set's iterator also visits what is added meanwhile, so this reaches every generation.
  for (const member of family) {
    for (const child of all.filter(({ parent }) => parent === member.pid)) family.add(child);
  }
  return [...family];
}

export function send(targets: ProcessIdentity[], signal: NodeJS.Signals): void {
  for (const { pid } of targets.filter(isRunning)) {
    try {
      process.kill(pid, signal);
      // A suspended process acts on SIGTERM only once it goes on.
      process.kill(pid, 'SIGCONT');
    } catch {
      // It ended by itself just now.
    }
  }
}

async function signalAndWait(targets: ProcessIdentity[], signal: NodeJS.Signals): Promise<void> {
  send(targets, signal);
  const deadline = systemClock.now() + GRACE_MS;
  while (targets.some(isRunning) && systemClock.now() < deadline) await sleep(systemClock, 20);
}
