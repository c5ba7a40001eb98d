/**
 * An agent's server that carries several sessions. It starts with the first of them, outlives a crash
 * of the supervisor, and ends with the last, since it would go on with the login and the environment
 * that it started with.
 */

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { Problem } from '../model/problem.ts';
import { describeSuspension } from '../model/suspension.ts';
import { type Clock, sleep, waitAtMost } from '../system/clock.ts';
import { readJson } from '../system/files.ts';
import { lastLine } from '../system/lines.ts';
import { isRunning } from '../system/process-table.ts';
import { type Launch, type OwnedProcess, outputOf, suspendedIn } from '../system/processes.ts';
import { sha256 } from '../system/sha256.ts';
import type { AgentHost } from './contract.ts';
import type { Program } from './installation.ts';

const START_WAIT_MS = 60_000;

export interface ServerRecipe<Client> {
  /** Runs only if a new process is needed. */
  prepare(): Promise<Launch>;
  /** Null while nobody listens. */
  reach(process: OwnedProcess): Promise<Client | null>;
  /** Runs when the process has been ended. */
  cleanUp?(): void;
}

export interface Share<Client> {
  client: Client;
  process: OwnedProcess;
  isOutdated: boolean;
  /** Resolves with whether that ended the server. */
  release(): Promise<boolean>;
}

/** Where a session is. */
export interface Seat {
  key: string;
  /** It was set up there with other code than this build would put into the agent. */
  isOutdated: boolean;
}

const SavedSeat = z.object({ key: z.string(), revision: z.string().optional() });

/** The same for all sessions that agree in `identity`, and safe as the name of a file. */
export function serverKey(program: string, identity: unknown[]): string {
  return `${program}-${sha256(JSON.stringify(identity)).slice(0, 10)}`;
}

export class SharedServers {
  private readonly servers = new Map<string, { shares: Set<object>; queue: Promise<unknown> }>();

  private readonly revision: string;

  /** `ownCode` is what Reeve has the agent run, such as a plugin or hooks. */
  constructor(
    private readonly host: AgentHost,
    private readonly program: Program,
    ownCode: string,
    /** For a program that has servers of several kinds. */
    private readonly kind = program.command,
  ) {
    this.revision = sha256(ownCode);
  }

  /**
   * The server that a session was on when the last supervisor crashed, if that still runs. Its turn
   * is there, though its variables or its login may by now lead to another key.
   */
  seatLeftBy(session: string): Seat | null {
    const saved = readJson(this.fileFor(session), SavedSeat);
    if (!saved || !this.host.processes.adopt(saved.key)) return null;
    return { key: saved.key, isOutdated: saved.revision !== this.revision };
  }

  /** With a `session`, the seat is remembered until the share is released. */
  connect<Client>(
    { key, isOutdated }: Seat,
    recipe: ServerRecipe<Client>,
    session?: string,
  ): Promise<Share<Client>> {
    return this.inTurn(key, async (shares) => {
      const reached = (await this.join(key, recipe)) ?? (await this.start(key, recipe));
      const saved = { key, revision: isOutdated ? undefined : this.revision };
      if (session) writeFileSync(this.fileFor(session), JSON.stringify(saved), { mode: 0o600 });
      const share: Share<Client> = {
        ...reached,
        isOutdated,
        release: () => {
          if (session && shares.has(share)) rmSync(this.fileFor(session), { force: true });
          return this.release(key, share, recipe);
        },
      };
      shares.add(share);
      return share;
    });
  }

  private fileFor(session: string): string {
    return join(this.host.files, `${this.kind}-${session}.server`);
  }

  private release(key: string, share: object, recipe: ServerRecipe<unknown>): Promise<boolean> {
    return this.inTurn(key, async (shares) => {
      shares.delete(share);
      if (shares.size > 0) return false;
      await this.end(key, recipe);
      return true;
    });
  }

  private async join<Client>(key: string, recipe: ServerRecipe<Client>) {
    const process = this.host.processes.adopt(key);
    const suspended = process ? suspendedIn(process) : [];
    if (suspended.length > 0) throw new Problem('failed', describeSuspension(this.program.title, suspended));
    const client = process && (await recipe.reach(process));
    return process && client ? { client, process } : null;
  }

  private async start<Client>(key: string, recipe: ServerRecipe<Client>) {
    const { processes, clock } = this.host;
    const process = await processes.start(key, await recipe.prepare());
    const deadline = clock.now() + START_WAIT_MS;
    try {
      while (isRunning(process) && clock.now() < deadline) {
        const client = await recipe.reach(process);
        if (client) return { client, process };
        await sleep(clock, 20);
      }
      const { title, command } = this.program;
      const said = lastLine(outputOf(process));
      throw new Problem(
        'failed',
        `${title} did not start${said ? ` (${said})` : ''}. Run \`${command}\` by itself to see why.`,
      );
    } catch (error) {
      await this.end(key, recipe);
      throw error;
    }
  }

  private async end(key: string, recipe: ServerRecipe<unknown>): Promise<void> {
    await this.host.processes.end(key);
    recipe.cleanUp?.();
  }

  /** Starting and ending take turns. */
  private inTurn<T>(key: string, work: (shares: Set<object>) => Promise<T>): Promise<T> {
    const server = this.servers.get(key) ?? { shares: new Set(), queue: Promise.resolve() };
    this.servers.set(key, server);
    const result = server.queue.then(() => work(server.shares));
    server.queue = result.catch(() => {});
    return result;
  }
}

/** As `waitAtMost`, but a server that was suspended gets its time once more, so that it can still do as it was told. */
export async function waitForServer(
  clock: Clock,
  milliseconds: number,
  server: OwnedProcess | undefined,
  work: Promise<unknown>,
): Promise<void> {
  let isSettled = false;
  const settled = Promise.allSettled([work]).then(() => {
    isSettled = true;
  });
  for (let wasSuspended = false; ; ) {
    await waitAtMost(clock, milliseconds, settled);
    if (isSettled || !server) return;
    const isSuspended = suspendedIn(server).length > 0;
    if (!isSuspended && !wasSuspended) return;
    wasSuspended = isSuspended;
  }
}
