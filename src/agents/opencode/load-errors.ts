/** OpenCode tells of a plugin or a skill that fails to load only once, while it first reads a directory. */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Clock, waitAtMost } from '../../system/clock.ts';
import type { Api } from './api.ts';
import { noteText, tellPlugin } from './plugin.ts';
import { Failure } from './protocol.ts';

const WAIT_MS = 5000;

const Heard = z.object({
  directory: z.string().optional(),
  payload: z.object({
    type: z.string(),
    properties: z.object({
      sessionID: z.string().optional(),
      error: Failure.optional(),
      command: z.string().optional(),
    }),
  }),
});

/** Listens to the whole server meanwhile, as a directory's own stream opens only after that first reading. */
export async function hearingLoadErrors<T>(
  api: Api,
  clock: Clock,
  onError: (directory: string, failure: Failure) => void,
  work: () => Promise<T>,
): Promise<T> {
  const stopped = new AbortController();
  const note = { marker: randomUUID() };
  let onOpen = () => {};
  const opened = new Promise<void>((resolve) => {
    onOpen = resolve;
  });
  async function listen(): Promise<void> {
    for await (const raw of api.events(stopped.signal, 'server')) {
      onOpen();
      const { directory, payload } = Heard.safeParse(raw).data ?? {};
      const { sessionID, error, command } = payload?.properties ?? {};
      if (command === noteText(note)) return;
      if (payload?.type === 'session.error' && directory && error && !sessionID) onError(directory, error);
    }
  }
  // A server that has gone away fails the work too.
  const listening = listen().catch(() => {});
  try {
    await waitAtMost(clock, WAIT_MS, Promise.race([opened, listening]));
    const result = await work();
    await api.call(tellPlugin(note));
    await waitAtMost(clock, WAIT_MS, listening);
    return result;
  } finally {
    stopped.abort();
  }
}
