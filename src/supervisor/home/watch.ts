/** Notices when the supervisor's files are deleted under it. Sockets it makes again. Without its store or its lock, it ends. */
import { existsSync, type FSWatcher, rmSync, statSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import { localHolder } from '../../api/holder.ts';
import type { ApiServer } from '../../api/server.ts';
import { createDirectories, type Paths } from '../../config/paths.ts';
import { describeError } from '../../model/problem.ts';
import { type Cancel, type Clock, every } from '../../system/clock.ts';
import { codeOf } from '../../system/error-code.ts';
import type { Log } from '../../system/log.ts';
import type { Processes } from '../../system/processes.ts';
import type { Logins } from '../environment/logins.ts';
import { SocketLinks } from './socket-links.ts';

/** `rm -r` would fail if a folder came back while it is at work. */
const SETTLE_MS = 50;
/** For what no watch reports: a folder further up that is moved, or a deletion from another machine. */
const LOOK_MS = 5000;

interface Parts {
  paths: Paths;
  server: ApiServer;
  logins: Logins;
  processes: Processes;
  clock: Clock;
  log: Log;
}

/** Stopping looks once more, so that a shutdown never clears away a home that is no longer this supervisor's. */
export function watchHome(parts: Parts): Cancel {
  const home = new HomeWatch(parts);
  return () => home.stop();
}

class HomeWatch {
  /** All of these are held open, so no other file can get their numbers. */
  private readonly vitalInodes: Map<string, bigint | null>;
  private socketInode: bigint | null;
  private readonly links: SocketLinks;
  private watchers: FSWatcher[] = [];
  private cancelSettling: Cancel | undefined;
  private readonly stopLooking: Cancel;
  private lastComplaint = '';

  constructor(private readonly parts: Parts) {
    const { paths, clock } = parts;
    this.vitalInodes = new Map([paths.lock, paths.store].map((path) => [path, inodeOf(path)]));
    this.socketInode = inodeOf(paths.socket);
    this.links = new SocketLinks(paths.sockets);
    this.stopLooking = every(clock, LOOK_MS, () => void this.look());
    this.watchFolders();
  }

  stop(): void {
    this.stopLooking();
    this.cancelSettling?.();
    for (const watcher of this.watchers) watcher.close();
    try {
      this.endIfHomeless();
    } catch (error) {
      this.complain(error);
    }
  }

  /** Never the files themselves: on macOS a watch opens its file, and closing that would drop SQLite's locks. */
  private watchFolders(): void {
    const { paths, clock } = this.parts;
    const changed = (event: string) => {
      if (event !== 'rename') return;
      this.links.note();
      this.cancelSettling?.();
      this.cancelSettling = clock.after(SETTLE_MS, () => void this.look());
    };
    for (const watcher of this.watchers) watcher.close();
    this.links.note();
    this.watchers = [dirname(paths.state), paths.state, paths.sockets].flatMap((folder) => {
      try {
        return watch(folder, changed).on('error', (error) => this.complain(error));
      } catch {
        // The machine has run out of watches, which leaves the regular look.
        return [];
      }
    });
  }

  private async look(): Promise<void> {
    const { paths, logins, processes } = this.parts;
    try {
      this.endIfHomeless();
      if (!this.hasSocket() || !existsSync(paths.processes)) await this.restore();
      logins.listenAgain();
      processes.restoreRecords();
      this.links.forgetMissing();
    } catch (error) {
      this.complain(error);
    }
  }

  private async restore(): Promise<void> {
    const { paths, server, logins, log } = this.parts;
    createDirectories(paths);
    this.watchFolders();
    // These come first, so that the next command finds all in place.
    this.links.restore();
    logins.listenAgain();
    await server.listenAgain();
    this.socketInode = inodeOf(paths.socket);
    log(`listening again on ${paths.socket}`);
  }

  private hasSocket(): boolean {
    return this.socketInode !== null && inodeOf(this.parts.paths.socket) === this.socketInode;
  }

  /**
   * The paths may be a new supervisor's by now. So this never yields and closes no socket: an adapter that saw
   * its agent go, or a listener that closed, would delete files by their names.
   */
  private endIfHomeless(): void {
    const { paths, server, processes, log } = this.parts;
    const [lost] =
      [...this.vitalInodes].find(([path, inode]) => inode === null || inodeOf(path) !== inode) ?? [];
    if (!lost) return;
    try {
      log(`supervisor ${process.pid} ends with its agents, as ${lost} was removed or replaced`);
      const hasSuccessor = (localHolder(paths)?.pid ?? process.pid) !== process.pid;
      server.dismissClients();
      if (!hasSuccessor && this.hasSocket()) rmSync(paths.sockets, { recursive: true, force: true });
      processes.endOwnAtOnce({ exceptRecorded: hasSuccessor });
    } finally {
      process.exit();
    }
  }

  private complain(error: unknown): void {
    const complaint = `Cannot look after ${this.parts.paths.state}: ${describeError(error)}`;
    if (complaint !== this.lastComplaint) this.parts.log(complaint);
    this.lastComplaint = complaint;
  }
}

/** Null if it is gone. Throws if that cannot be told, as while a network drive is down. */
function inodeOf(path: string): bigint | null {
  try {
    return statSync(path, { bigint: true }).ino;
  } catch (error) {
    if (/^(ENOENT|ENOTDIR|ESTALE)$/.test(String(codeOf(error)))) return null;
    throw error;
  }
}
