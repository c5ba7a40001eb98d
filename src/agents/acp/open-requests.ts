/** The requests that the agent waits on. Each gets exactly one reply. */

import { randomUUID } from 'node:crypto';
import type { Decision } from '../../model/decision.ts';
import type { Profile } from '../../model/profile.ts';
import { type Clock, sleep } from '../../system/clock.ts';
import type { Emit } from '../contract.ts';
import { isDelegationCall } from '../delegation-calls.ts';
import type { Translated } from './requests.ts';
import { CommandInput, type ToolCall } from './tool-call.ts';

export interface IncomingRequest {
  translate(): Translated;
  call: ToolCall | null;
  /** The name of the sub-agent that asks. */
  subagent: string | null;
  signal: AbortSignal;
}

interface Open extends IncomingRequest {
  shown: Translated;
  reply(reply: object | null): void;
}

const INPUT_WAIT_MS = 500;

/** A request can overtake the update that names its command's directory, and a grant would answer at once. */
export async function untilInputKnown(call: ToolCall, clock: Clock): Promise<void> {
  const deadline = clock.now() + INPUT_WAIT_MS;
  while (!CommandInput.safeParse(call.input).success && clock.now() < deadline) await sleep(clock, 10);
}

export class OpenRequests {
  private readonly open = new Map<string, Open>();

  constructor(
    private readonly emit: Emit,
    private readonly clock: Clock,
    private readonly profile: Profile,
  ) {}

  /** Resolves with the reply. */
  raise(asking: IncomingRequest): Promise<object | null> {
    // The agent's own ids start over with each process, and a repeated key would repeat its decision.
    const key = randomUUID();
    return new Promise((reply) => {
      const request = { ...asking, shown: asking.translate(), reply };
      this.open.set(key, request);
      asking.signal.addEventListener('abort', () => this.withdraw(key));
      this.show(key, request);
    });
  }

  answer(key: string, decision: Decision): void {
    const request = this.open.get(key);
    if (!request) return;
    this.open.delete(key);
    if (request.call) {
      request.call.isDenied = decision.type === 'deny';
      request.call.startedAt = this.clock.now();
    }
    request.reply(request.shown.respond(decision));
  }

  /** Withdraws the requests whose calls are over, and corrects a command whose directory has come late. */
  followCalls(): void {
    for (const [key, request] of this.open) {
      const { call, shown } = request;
      if (call && call.status !== 'running') this.withdraw(key);
      else if (shown.content.kind === 'command') this.correctDirectory(key, request, shown.content.cwd);
    }
  }

  withdrawAll(): void {
    for (const key of this.open.keys()) this.withdraw(key);
  }

  /** Under a new key, so that a decision already on its way does not apply to it. */
  private correctDirectory(key: string, request: Open, shownDirectory: string): void {
    const shown = request.translate();
    if (shown.content.kind !== 'command' || shown.content.cwd === shownDirectory) return;
    this.open.delete(key);
    this.emit({ type: 'request-closed', key });
    void this.raise(request).then(request.reply);
  }

  private withdraw(key: string): void {
    const request = this.open.get(key);
    if (!request) return;
    this.open.delete(key);
    request.reply(request.shown.respond(null));
    this.emit({ type: 'request-closed', key });
  }

  private show(key: string, { shown, subagent, call }: Open): void {
    const standing = isDelegationCall(this.profile, shown.content) && { withinMode: true };
    this.emit({
      type: 'request',
      request: { key, item: call?.id, content: shown.content, subagent, blocking: true, ...standing },
    });
  }
}
