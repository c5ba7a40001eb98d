/** The person of the stories, who sees each piece of work through whatever is killed meanwhile. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { LiveSource } from '../../../src/api/live-source.ts';
import type { Method, Params, Result } from '../../../src/api/methods.ts';
import { isWorkUnfinished } from '../../../src/model/busy.ts';
import { waitsForPerson } from '../../../src/model/message.ts';
import type { SessionRecord } from '../../../src/model/overview.ts';
import { Problem } from '../../../src/model/problem.ts';
import type { Job, Jobs } from './jobs.ts';

const LOOK_MS = 500;
const PATIENCE_MS = 600_000;

/** Nothing asks, as requests are the talkers' subject. No sandbox keeps the check from its record. */
export const UNASKED = { access: 'full', approvals: 'never', sandbox: false } as const;

export class InsistentSource extends LiveSource {
  isGivingUp = false;

  /** Repeats a call under one id until it is answered, so that its effect is always known. */
  async insist<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    for (const id = randomUUID(); ; await sleep(LOOK_MS)) {
      try {
        return await this.repeating(method, params, id);
      } catch (error) {
        if (this.isGivingUp || !(error instanceof Problem && error.code === 'unreachable')) throw error;
      }
    }
  }
}

export class Keeper {
  /** What happened, once for each time, for the counts. */
  readonly events: string[] = [];

  constructor(
    readonly source: InsistentSource,
    private readonly jobs: Jobs,
  ) {}

  /** Reeve may refuse what a kill has overtaken. The caller looks again. */
  async attempt<M extends Method>(method: M, params: Params<M>): Promise<Result<M> | Problem> {
    try {
      return await this.source.insist(method, params);
    } catch (error) {
      if (error instanceof Problem && (error.code === 'conflict' || error.code === 'failed')) return error;
      throw error;
    }
  }

  /** `look` gives what it still waits for, or nothing. */
  async until(look: () => Promise<unknown>): Promise<void> {
    for (const deadline = performance.now() + PATIENCE_MS; ; await sleep(LOOK_MS)) {
      const awaited = await look();
      if (!awaited) return;
      if (this.source.isGivingUp || performance.now() > deadline)
        throw new Error(`This does not come to an end: ${JSON.stringify(awaited, null, 2)}`);
    }
  }

  /** As it is after all calls that have been answered. */
  async record(id: string): Promise<SessionRecord> {
    const { records } = await this.source.insist('overview/read', {});
    const record = records.find(({ session }) => session.id === id);
    if (!record) throw new Error(`The session ${id} is gone.`);
    return record;
  }

  async send(session: string, text: string): Promise<void> {
    await this.source.insist('message/send', { session, text, mode: 'follow-up' });
  }

  /** Sends a message in doubt again only if the model has not had it, as a person would tell from the transcript. */
  async attend({ session: { id: session, state, turn, pausedWork }, outbox }: SessionRecord): Promise<void> {
    if (turn || pausedWork) return;
    const waiting = outbox.filter(waitsForPerson);
    for (const { id, text, delivery } of waiting.filter(({ delivery }) => delivery !== 'held')) {
      const method = this.jobs.hasHeard(text) ? 'message/remove' : 'message/release';
      if (!((await this.attempt(method, { session, message: id })) instanceof Problem))
        this.events.push(`${delivery} messages ${method === 'message/remove' ? 'removed' : 'sent again'}`);
    }
    if (state === 'failed' || waiting.length > 0) await this.attempt('session/resume', { session });
  }

  /** Returns once the model has finished the job, and the session rests. */
  async seeThrough(session: string, job: Job, meanwhile = async () => {}): Promise<void> {
    await this.send(session, job.prompt);
    await this.until(async () => {
      await meanwhile();
      // The live view costs the supervisor nothing, but may lag.
      const shown = this.source.state.overview?.records.find((record) => record.session.id === session);
      if (shown?.session.turn) return shown;
      const record = await this.record(session);
      await this.attend(record);
      if (!isAtRest(record)) return record;
      if (job.isFinished && record.session.lastTurn?.status === 'completed') return null;
      await this.send(session, `Go on with ${job.name}`);
      return record;
    });
  }
}

function isAtRest(record: SessionRecord): boolean {
  const { state, pausedWork, children } = record.session;
  const awaits = record.outbox.length + (children?.awaited.length ?? 0);
  return state === 'idle' && !pausedWork && awaits === 0 && !isWorkUnfinished(record);
}
