/** What happens in a supervisor, as one stream. It compares states, so a lost connection repeats nothing. */
import { EventEmitter, on } from 'node:events';
import type { Source } from '../api/source.ts';
import { inboxOf, type Overview } from '../model/overview.ts';
import { itemJson, requestJson, sessionJson, taskJson } from './json.ts';
import type { Event } from './types.ts';

interface Options {
  /** The ids of the sessions whose items are wanted. The source must be this stream's own, as it follows them. */
  transcripts: string[];
  signal: AbortSignal;
}

/** It begins with the sessions, requests and tasks as they are. A slow reader gets the latest state of each. */
export async function* eventsOf(source: Source, { transcripts, signal }: Options): AsyncGenerator<Event> {
  const changes = new EventEmitter();
  const [sessions, requests, tasks] = [new Seen(), new Seen(), new Seen()];
  const items = new Set<string>();
  let overview: Overview | null = null;
  let revision: unknown = null;

  async function* news(): AsyncGenerator<Event> {
    const { state } = source;
    for (const { session, items: loaded } of state.transcripts) {
      for (const item of loaded) {
        const key = `${session} ${item.seq}`;
        if (item.status === 'running' || items.has(key)) continue;
        items.add(key);
        yield { type: 'item', session, item: itemJson(item) };
      }
    }
    if (!state.overview || state.overview === overview) return;
    overview = state.overview;
    const present = overview.records.map(({ session }) => sessionJson(session));
    const open = inboxOf(overview).map(requestJson);
    for (const session of sessions.changed(present)) yield { type: 'session', session };
    for (const id of requests.gone(open)) yield { type: 'request-closed', id };
    for (const request of requests.changed(open)) yield { type: 'request', request };
    for (const id of sessions.gone(present)) yield { type: 'session-removed', id };
    if (!overview.backlog || overview.backlog.revision === revision) return;
    const backlogs = await source.call('backlog/list', {}).catch((error) => {
      if (source.state.reach.status === 'connected' && !signal.aborted) throw error;
    });
    if (backlogs) revision = overview.backlog?.revision;
    const all = (backlogs ?? []).flatMap((backlog) => backlog.tasks.map(taskJson));
    for (const task of tasks.changed(all, ({ backlog, id }) => `${backlog}/${id}`))
      yield { type: 'task', task };
  }

  if (signal.aborted) return;
  const wakeUps = on(changes, 'change', { signal });
  const unsubscribe = source.subscribe(() => changes.emit('change'));
  source.follow(transcripts.map((session) => ({ session, subagent: null })));
  changes.emit('change');
  try {
    for await (const _ of wakeUps) yield* news();
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    unsubscribe();
  }
}

class Seen {
  private readonly texts = new Map<string, string>();

  changed<T extends { id: string }>(all: T[], keyOf = ({ id }: T) => id): T[] {
    return all.filter((each) => {
      const text = JSON.stringify(each);
      return this.texts.get(keyOf(each)) !== text && this.texts.set(keyOf(each), text);
    });
  }

  gone(all: { id: string }[]): string[] {
    const present = new Set(all.map(({ id }) => id));
    return [...this.texts.keys()].filter((id) => !present.has(id) && this.texts.delete(id));
  }
}
