/** Has the plugin confine a session's commands, and raises the hosts that they wait for. */
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Mode } from '../../model/session.ts';
import { type Confinement, confinementOf } from '../../sandbox/confinement.ts';
import type { Waiting } from '../../sandbox/protocol.ts';
import { SessionSandbox } from '../../sandbox/session-sandbox.ts';
import type { AgentHost, Emit, OpenOptions } from '../contract.ts';
import { SANDBOX_FILE, type SandboxNote } from './plugin.ts';
import { LEAVE } from './shell-guard.ts';

export class Sandbox {
  private current: { confinement: Confinement; sandbox: SessionSandbox } | null = null;
  private waiting: Waiting = [];
  private readonly raised = new Set<string>();
  private readonly file: string;

  /** Until `isAtWork` knows, a host is left waiting. */
  constructor(
    sessionID: string,
    private readonly options: OpenOptions,
    private readonly host: AgentHost,
    private readonly emit: Emit,
    private readonly isAtWork: () => boolean | undefined,
  ) {
    this.file = join(host.files, SANDBOX_FILE + sessionID);
  }

  get isOn(): boolean {
    return this.current !== null;
  }

  get keys(): string[] {
    return [...this.raised];
  }

  /** If it rejects, all is as it was. */
  async apply(mode: Mode): Promise<void> {
    const { session, cwd, environment } = this.options;
    if (!mode.sandboxed) return this.lift();
    const confinement = confinementOf(cwd, mode);
    const before = this.current;
    if (isDeepStrictEqual(confinement, before?.confinement)) return;
    const onWaiting = (hosts: Waiting) => {
      this.waiting = hosts;
      this.raiseHosts();
    };
    const sandbox = new SessionSandbox({ session, confinement, environment, onWaiting }, this.host);
    await sandbox.ensure();
    const note: SandboxNote = { socket: sandbox.socket, brief: briefOn(confinement) };
    writeFileSync(this.file, JSON.stringify(note), { mode: 0o600 });
    this.current = { confinement, sandbox };
    await before?.sandbox.end();
  }

  /** Before a turn, in case its process has ended. */
  async revive(): Promise<void> {
    await this.current?.sandbox.ensure();
  }

  raiseHosts(): void {
    const isAtWork = this.isAtWork();
    if (isAtWork === undefined) return;
    for (const key of this.keys.filter((key) => !this.waiting.some((host) => host.key === key))) {
      this.raised.delete(key);
      this.emit({ type: 'request-closed', key });
    }
    if (!isAtWork) {
      this.refuseHosts();
      return;
    }
    for (const { key, host } of this.waiting.filter(({ key }) => !this.raised.has(key))) {
      this.raised.add(key);
      const content = { kind: 'domain' as const, domain: host, reason: null, extras: [] };
      this.emit({ type: 'request', request: { key, content, subagent: null, blocking: true } });
    }
  }

  answer(key: string, isAllowed: boolean): void {
    this.raised.delete(key);
    this.waiting = this.waiting.filter((host) => host.key !== key);
    this.current?.sandbox.answer(key, isAllowed);
  }

  /** For when no command is left that could use an answer. */
  refuseHosts(): void {
    for (const { key } of this.waiting) {
      if (this.raised.has(key)) this.emit({ type: 'request-closed', key });
      this.answer(key, false);
    }
  }

  /** From now on, no command of the session can start. */
  async end(): Promise<void> {
    await this.current?.sandbox.end();
    this.current = null;
  }

  /** From now on, its commands run with the person's rights. */
  async lift(): Promise<void> {
    await this.end();
    rmSync(this.file, { force: true });
  }
}

function briefOn({ access, cwd, addDirs, network }: Confinement): string {
  const places = ['$TMPDIR', ...(access === 'read-only' ? [] : [cwd, ...addDirs])];
  return [
    `Your shell commands run in a sandbox. They can write only in ${places.join(', ')}, and never git's hooks or config, or an agent's settings.`,
    'While a command runs, empty placeholders such as .claude and opencode.json keep the place of missing settings. Ignore them.',
    'Unix sockets are blocked.',
    ...(network
      ? []
      : [
          'A command reaches a host only through the proxy in its variables, and waits until the user allows that host.',
          'Each command has a localhost of its own, so start a server and use it in one command.',
        ]),
    `If the sandbox stands in the way of a command that is needed, run it again with "${LEAVE}YOUR REASON" as a first line of its own. The user is then asked.`,
  ].join(' ');
}
