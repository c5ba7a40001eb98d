/** A session's sandbox. It hands out the scripts that confine commands, and holds a command that wants a new host. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { describeError } from '../model/problem.ts';
import { Call, messagesOn, type Scripts, say } from './protocol.ts';
import type { Runtime } from './runtime.ts';
import { commandFor, lastingScript, unconfinedScript } from './scripts.ts';

export class SandboxServer {
  private readonly watchers = new Set<Socket>();
  private readonly waiting = new Map<string, { host: string; settle(isAllowed: boolean): void }>();
  /** By host. A command may connect hundreds of times, and is asked about once. */
  private readonly answers = new Map<string, Promise<boolean>>();
  private readonly refused = new Set<string>();

  constructor(private readonly runtime: Runtime) {}

  async listen(path: string): Promise<void> {
    await this.runtime.start((host) => this.mayReach(host.toLowerCase()));
    rmSync(path, { force: true });
    await once(createServer((socket) => void this.serve(socket)).listen(path), 'listening');
  }

  private async serve(socket: Socket): Promise<void> {
    socket.on('error', () => {});
    for await (const call of messagesOn(socket, Call)) {
      if (call.type === 'command') say(socket, await this.scripts());
      if (call.type === 'answer') this.waiting.get(call.key)?.settle(call.isAllowed);
      if (call.type === 'watch') {
        this.watchers.add(socket);
        this.publish();
      }
    }
    this.watchers.delete(socket);
  }

  private async scripts(): Promise<Scripts> {
    // A yes lasts, and a no only until the next command.
    for (const host of this.refused) this.answers.delete(host);
    this.refused.clear();
    try {
      const { confined, placeholders } = await this.runtime.wrap();
      const pipe = join(this.runtime.folder, randomUUID());
      return {
        inside: commandFor(lastingScript(confined, placeholders, pipe)),
        outside: commandFor(unconfinedScript(placeholders, this.runtime.gitVariables)),
      };
    } catch (error) {
      return { fault: describeError(error) };
    }
  }

  private mayReach(host: string): Promise<boolean> {
    const answer = this.answers.get(host) ?? this.ask(host);
    this.answers.set(host, answer);
    return answer;
  }

  private ask(host: string): Promise<boolean> {
    const key = `host-${randomUUID()}`;
    return new Promise((resolve) => {
      const settle = (isAllowed: boolean) => {
        if (!isAllowed) this.refused.add(host);
        this.waiting.delete(key);
        this.publish();
        resolve(isAllowed);
      };
      this.waiting.set(key, { host, settle });
      this.publish();
    });
  }

  private publish(): void {
    const waiting = [...this.waiting].map(([key, { host }]) => ({ key, host }));
    for (const watcher of this.watchers) say(watcher, waiting);
  }
}
