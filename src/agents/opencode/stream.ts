import { z } from 'zod';
import { describeError } from '../../model/problem.ts';
import { sleep } from '../../system/clock.ts';
import { type Api, LOST } from './api.ts';
import { Event, READ_EVENTS } from './protocol.ts';
import type { SessionContext } from './thread.ts';

const RECONNECTS = 5;
const RECONNECT_WAIT_MS = 200;

const CONNECTED = 'server.connected';
const DISPOSED = 'server.instance.disposed';

export const HEARD_EVENTS = [CONNECTED, DISPOSED, ...READ_EVENTS];

const Envelope = z.object({ type: z.string() });

/** Where a version's events come from, and which of them are read. */
export interface EventSource<Heard> {
  open(stop: AbortSignal): AsyncIterable<unknown>;
  types: Set<string>;
  schema: z.ZodType<Heard>;
}

export function eventsOf(api: Api): EventSource<Event> {
  return { open: (stop) => api.events(stop), types: READ_EVENTS, schema: Event };
}

export interface StreamListener<Heard = Event> {
  /** Runs each time the stream has opened, ahead of its events. OpenCode replays nothing. */
  catchUp(): Promise<void>;
  take(event: Heard): Promise<void>;
}

/** A directory's events, one at a time and in order, across breaks in the connection. */
export class Stream<Heard = Event> {
  private readonly stopped = new AbortController();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: SessionContext<unknown>,
    private readonly source: EventSource<Heard>,
    private readonly listener: StreamListener<Heard>,
  ) {}

  /** Resolves once it has caught up. `onLost` is for a failure after that. */
  start(onLost: (reason: string) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      let fail: (error: unknown) => void = reject;
      const onCaughtUp = () => {
        fail = (error) => onLost(describeError(error));
        resolve();
      };
      this.follow(onCaughtUp).catch((error) => fail(error));
    });
  }

  stop(): void {
    this.stopped.abort();
  }

  /** Runs between two events. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private async follow(onCaughtUp: () => void): Promise<void> {
    const { signal } = this.stopped;
    for (let failures = 0; !signal.aborted; failures += 1) {
      try {
        await this.read(() => {
          failures = 0;
          onCaughtUp();
        });
      } catch (error) {
        if (signal.aborted) return;
        if (error instanceof Reloaded || failures >= RECONNECTS) throw error;
        await sleep(this.context.clock, RECONNECT_WAIT_MS);
      }
    }
  }

  private async read(onCaughtUp: () => void): Promise<never> {
    for await (const raw of this.source.open(this.stopped.signal)) {
      const type = Envelope.safeParse(raw).data?.type ?? '';
      if (type === DISPOSED) throw new Reloaded();
      if (type === CONNECTED) await this.inTurn(() => this.listener.catchUp()).then(onCaughtUp);
      if (!this.source.types.has(type)) continue;
      const { data: event } = this.source.schema.safeParse(raw);
      if (event) await this.inTurn(() => this.listener.take(event));
      else this.skip(type);
    }
    throw new Error(LOST);
  }

  private skip(type: string): void {
    const text = `OpenCode sent a ${type} of an unknown shape, so it was skipped. If the session seems stuck, interrupt it.`;
    this.context.emit({ type: 'warning', text });
  }
}

/** The directory's config is read anew after this, so its rules have to be checked again. */
class Reloaded extends Error {
  constructor() {
    super('OpenCode reloaded this directory, which ended its work. Send a message to go on.');
  }
}
