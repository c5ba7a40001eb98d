/** The supervisor's hold on a session's sandbox, which is a process of its own and so outlives a crash. */
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { Problem } from '../model/problem.ts';
import { type Clock, sleep } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';
import { lastLine } from '../system/lines.ts';
import { isRunning } from '../system/process-table.ts';
import { outputOf, type Processes } from '../system/processes.ts';
import { sha256 } from '../system/sha256.ts';
import { boundaryOf } from './boundary.ts';
import { type Confinement, launchOf } from './confinement.ts';
import { PlaceholderRecord } from './left-placeholders.ts';
import { type Placeholders, placeholdersOf } from './placeholders.ts';
import { refuseWithoutSandbox } from './probe.ts';
import { messagesOn, say, Waiting } from './protocol.ts';

const START_WAIT_MS = 30_000;

interface Terms {
  session: string;
  confinement: Confinement;
  environment: Environment;
  /** All of them, at each change. None once the process is gone. */
  onWaiting(hosts: Waiting): void;
}

export class SessionSandbox {
  /** Where an agent gets the scripts for a command. */
  readonly socket: string;
  private readonly key: string;
  private readonly record: PlaceholderRecord;
  private connection: Socket | null = null;

  constructor(
    private readonly terms: Terms,
    private readonly host: { processes: Processes; sockets: string; files: string; clock: Clock },
  ) {
    const identity = JSON.stringify([terms.session, terms.confinement]);
    this.key = `sandbox-${sha256(identity).slice(0, 10)}`;
    this.record = new PlaceholderRecord(host.files, terms.session);
    this.socket = join(host.sockets, `${this.key}.sock`);
  }

  /** Joins the process, or starts it if there is none. Throws a `Problem` if commands cannot be confined. */
  async ensure(): Promise<void> {
    this.record.note(this.placeholders().entries);
    if (this.connection) return;
    const connection = (this.host.processes.adopt(this.key) && (await this.reach())) || (await this.start());
    this.connection = connection;
    say(connection, { type: 'watch' });
    await new Promise<void>((heard) => void this.follow(connection, heard));
  }

  answer(key: string, isAllowed: boolean): void {
    if (this.connection) say(this.connection, { type: 'answer', key, isAllowed });
  }

  /** Also sweeps up after commands that were killed. */
  async end(): Promise<void> {
    await this.host.processes.end(this.key);
    rmSync(this.socket, { force: true });
    this.record.sweep();
  }

  private placeholders(): Placeholders {
    const { confinement, environment } = this.terms;
    return placeholdersOf(boundaryOf(confinement.cwd, confinement, environment, confinement.reeve));
  }

  private async follow(connection: Socket, onHeard: () => void): Promise<void> {
    for await (const hosts of messagesOn(connection, Waiting)) {
      this.terms.onWaiting(hosts);
      onHeard();
    }
    this.connection = null;
    this.terms.onWaiting([]);
    onHeard();
  }

  private async start(): Promise<Socket> {
    const { confinement, environment } = this.terms;
    const { processes, clock } = this.host;
    await refuseWithoutSandbox(environment);
    const launch = launchOf({ type: 'serve', confinement, socket: this.socket }, environment);
    const started = await processes.start(this.key, launch);
    for (const deadline = clock.now() + START_WAIT_MS; isRunning(started) && clock.now() < deadline; ) {
      const connection = await this.reach();
      if (connection) return connection;
      await sleep(clock, 20);
    }
    const said = lastLine(outputOf(started)) || 'it gave no cause';
    await processes.end(this.key);
    throw new Problem(
      'failed',
      `The sandbox did not start (${said}). Fix that, or do without it: \`reeve set SESSION --no-sandbox\`.`,
    );
  }

  private reach(): Promise<Socket | null> {
    const socket = connect(this.socket).on('error', () => {});
    return once(socket, 'connect').then(
      () => socket,
      () => null,
    );
  }
}
