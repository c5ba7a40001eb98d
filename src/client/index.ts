/** The entry of the package, for programs. `types.ts` documents it. */

import { resolve } from 'node:path';
import { LiveSource } from '../api/live-source.ts';
import { readTranscript } from '../api/read-transcript.ts';
import { localRoute } from '../api/route.ts';
import { inboxOf } from '../model/overview.ts';
import { expandHome, pick } from '../system/environment.ts';
import { eventsOf } from './events.ts';
import { itemJson, requestJson, sessionJson } from './json.ts';
import { findSession } from './lookup.ts';
import { rewind } from './rewind.ts';
import type * as Public from './types.ts';
import { unattendedCalls } from './unattended.ts';
import { isAtRest, recordOf, until } from './until.ts';

export const connect: typeof Public.connect = async ({ env = process.env } = {}) => {
  const source = await open(env);
  const closing = new AbortController();
  const directory = (path: string) => resolve(expandHome(path, env));
  const idOf = async (session: string) => findSession(await source.ready(), session).session.id;
  const sessionOf = (id: string) => sessionJson(recordOf(source, id).session);

  return {
    sessions: async ({ archived = false } = {}) =>
      (await source.ready()).records
        .map(({ session }) => sessionJson(session))
        .filter((session) => session.archived === archived),
    async start({ text, cwd = '.', agent, name, worktree, base, ...settings }) {
      const params = { text, cwd: directory(cwd), agent, name, worktree, base, settings };
      return sessionOf((await source.call('session/create', params)).id);
    },
    async send(session, text, { followUp = false, effort } = {}) {
      await source.call('message/send', {
        session: await idOf(session),
        text,
        effort,
        mode: followUp ? 'follow-up' : 'steer',
      });
    },
    async interrupt(session) {
      await source.call('session/interrupt', { session: await idOf(session) });
    },
    rewind: async (session, options) => rewind(source, { ...options, session: await idOf(session) }),
    async archive(session) {
      await source.call('session/archive', { session: await idOf(session), archived: true });
    },
    async unarchive(session) {
      await source.call('session/archive', { session: await idOf(session), archived: false });
    },
    async wait(session) {
      const id = await idOf(session);
      await until(source, id, isAtRest);
      return sessionOf(id);
    },
    transcript: async (session) =>
      (await readTranscript(source, { session: await idOf(session), subagent: null })).map(itemJson),
    inbox: async () => inboxOf(await source.ready()).map(requestJson),
    async decide({ id, digest }, decision) {
      await source.call('request/decide', { request: id, digest, decision });
    },
    ...unattendedCalls(source, {
      env,
      isForHost: false,
      directory,
      warn: (text) => process.emitWarning(text),
    }),
    async *events({ transcripts = [], signal } = {}) {
      const ids = await Promise.all(transcripts.map(idOf));
      const own = await open(env);
      const ended = AbortSignal.any([closing.signal, ...(signal ? [signal] : [])]);
      // A reader that has stopped asking never gets to `finally`.
      ended.addEventListener('abort', () => own.close());
      try {
        yield* eventsOf(own, { transcripts: ids, signal: ended });
      } finally {
        own.close();
      }
    },
    close() {
      closing.abort();
      source.close();
    },
  };
};

async function open(env: NonNullable<Public.ConnectOptions['env']>): Promise<LiveSource> {
  const source = new LiveSource(localRoute(pick(env, Object.keys(env))));
  await source.ready().catch((error) => {
    source.close();
    throw error;
  });
  return source;
}
