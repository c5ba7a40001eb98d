/** The near end of a link: the system's ssh, running `reeve relay` on the host. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Channel, LARGEST_REPLY_BYTES } from '../api/channel.ts';
import type { Host } from '../config/hosts.ts';
import { Problem } from '../model/problem.ts';
import { systemClock, waitAtMost } from '../system/clock.ts';
import { type Environment, findExecutable } from '../system/environment.ts';
import { parseJson } from '../system/json.ts';
import { readLines } from '../system/lines.ts';
import { beforeInterrupt } from './interrupt.ts';
import { FAREWELL, GREETING, RelayGreeting } from './relay-wire.ts';
import { NeedsPerson, sshFailure } from './ssh-failure.ts';

const GREETING_WAIT_MS = 14_000;
const PIECE_BYTES = 32 * 1024;
const KEPT_ERRORS = 8192;

/** They override only what would prompt, open a port, or put other text on the link. */
const OPTIONS = [
  'BatchMode=yes',
  'ClearAllForwardings=yes',
  'PermitLocalCommand=no',
  'RemoteCommand=none',
  'Compression=yes',
  'ConnectTimeout=10',
  // Ends an ssh that outlives its client on a dead link.
  'ServerAliveInterval=15',
].flatMap((option) => ['-o', option]);

export function locateSsh(environment: Environment): string {
  const ssh = findExecutable('ssh', environment);
  if (!ssh) throw new NeedsPerson('There is no ssh on the PATH; install the OpenSSH client.');
  return ssh;
}

export class SshChannel implements Channel {
  onMessage: (text: string) => void = () => {};
  readonly greeting: Promise<RelayGreeting>;
  readonly closed: Promise<'stopped' | 'lost'>;
  isOpen = true;
  private receivedAt = Date.now();
  private progressedAt = 0;
  private readonly ssh: ChildProcessWithoutNullStreams;
  private readonly pieces: Buffer[] = [];
  private isWriting = false;
  private hasGreeted = false;
  private errors = '';

  constructor(
    private readonly host: Host,
    environment: Environment,
    mayStart: boolean,
  ) {
    const command = `${host.command} relay${mayStart ? '' : ' --no-start'}`;
    const executable = locateSsh(environment);
    // Before the spawn, as a Ctrl+C just after it would otherwise end this process at once.
    const forget = beforeInterrupt(() => this.close());
    // Not execa, which would delay the first frame. Without a terminal, not even a jump host's ssh can prompt.
    this.ssh = spawn(executable, ['-T', ...OPTIONS, '--', host.target, command], {
      env: { ...environment, SSH_ASKPASS_REQUIRE: 'never' },
      detached: true,
    });
    this.ssh.on('error', () => this.close());
    this.ssh.stdin.on('error', () => {});
    this.ssh.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.errors = (this.errors + text).slice(-KEPT_ERRORS);
    });

    let greet = (_: RelayGreeting) => {};
    const greeted = new Promise<RelayGreeting>((resolve) => {
      greet = resolve;
    });
    const timer = setTimeout(() => this.close(), GREETING_WAIT_MS);
    this.closed = this.read(greet).finally(() => this.close());
    this.greeting = Promise.race([greeted, this.closed.then(() => this.failure())]).finally(() => {
      clearTimeout(timer);
      forget();
    });
  }

  /** The last sign of life: a message or a part of one, or headway with a long one of ours. */
  get heardAt(): number {
    return Math.max(this.receivedAt, this.progressedAt);
  }

  send(text: string): void {
    const bytes = Buffer.from(`${text}\n`);
    for (let start = 0; start < bytes.length; start += PIECE_BYTES)
      this.pieces.push(bytes.subarray(start, start + PIECE_BYTES));
    if (!this.isWriting) this.writeNext();
  }

  /**
   * The relay ends with its input, and ssh with the relay. It is not killed, since under `ControlMaster` it may
   * carry the person's other logins.
   */
  close(): void {
    if (this.isOpen && !this.hasGreeted) this.kill();
    this.isOpen = false;
    for (const stream of [this.ssh.stdin, this.ssh.stdout, this.ssh.stderr]) stream.destroy();
    this.ssh.unref();
  }

  /** For a link that has fallen silent, on which ssh would not end by itself. */
  drop(): void {
    this.kill();
    this.close();
  }

  /** With its process group, which holds the ssh to a jump host. */
  private kill(): void {
    const { pid, exitCode, signalCode } = this.ssh;
    if (pid === undefined || exitCode !== null || signalCode !== null) return;
    try {
      process.kill(-pid, 'SIGTERM');
    } catch {
      // It has just ended.
    }
  }

  /** Piece by piece, so that an image on a slow link does not pass for silence. */
  private writeNext(): void {
    const piece = this.pieces.shift();
    this.isWriting = piece !== undefined && this.isOpen;
    if (!piece || !this.isOpen) return;
    this.ssh.stdin.write(piece, () => {
      if (piece.length === PIECE_BYTES) this.progressedAt = Date.now();
      this.writeNext();
    });
  }

  private async *chunks(): AsyncGenerator<Buffer> {
    for await (const chunk of this.ssh.stdout) {
      this.receivedAt = Date.now();
      yield chunk;
    }
  }

  private async read(greet: (greeting: RelayGreeting) => void): Promise<'stopped' | 'lost'> {
    let messageAt = this.heardAt;
    const ended = once(this.ssh, 'close').catch(() => {});
    try {
      for await (const line of readLines(this.chunks(), LARGEST_REPLY_BYTES)) {
        const text = line?.toString() ?? '';
        if (this.hasGreeted && text === FAREWELL) return 'stopped';
        if (this.hasGreeted && (text.startsWith('{') || !line)) {
          messageAt = Date.now();
          this.onMessage(text);
        } else if (!this.hasGreeted && text.startsWith(GREETING)) {
          greet(RelayGreeting.parse(parseJson(text.slice(GREETING.length))));
          this.hasGreeted = true;
          messageAt = Date.now();
        }
        // What a login script has left running may print, and that is no sign of the supervisor.
        this.receivedAt = messageAt;
      }
      // A master connection that stays behind keeps the error stream open.
      if (!this.hasGreeted) await waitAtMost(systemClock, 500, ended);
    } catch {
      // It was closed, or the greeting is none of ours.
    }
    return 'lost';
  }

  private failure(): never {
    const { host, ssh } = this;
    if (ssh.exitCode !== null) throw sshFailure(host, ssh.exitCode, this.errors);
    const fix = `check that \`ssh ${host.target} true\` ends at once, and that no login script waits for input`;
    throw new Problem('unreachable', `Cannot reach ${host.name}: it does not answer; ${fix}.`);
  }
}
