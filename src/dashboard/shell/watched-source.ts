import { METHODS } from '../../api/methods.ts';
import type { Source, SourceState } from '../../api/source.ts';
import { hostOf } from '../../model/host.ts';
import { isWhole, type Overview } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';

/** Refuses every call that changes something, whatever asks for it. With a session, it hides the others. */
export function watchedSource(source: Source, session: string | null): Source {
  const narrowed = new WeakMap<Overview, Overview>();

  function narrow(overview: Overview): Overview {
    const known = narrowed.get(overview) ?? {
      ...overview,
      records: overview.records.filter((record) => record.session.id === session),
    };
    narrowed.set(overview, known);
    return known;
  }

  return {
    get state(): SourceState {
      const { state } = source;
      if (session === null) return state;
      const hosts = state.hosts?.filter(({ name }) => name === hostOf(session));
      const overview = state.overview && narrow(state.overview);
      const isOnItsWay = overview?.records.length === 0 && !isWhole(overview);
      return { ...state, hosts, overview: isOnItsWay ? null : overview };
    },
    call: (method, params, host) =>
      METHODS[method].changes
        ? Promise.reject(new Problem('usage', 'This pane only watches. Use `reeve` for that.'))
        : source.call(method, params, host),
    subscribe: (listener) => source.subscribe(listener),
    follow: (transcripts) => source.follow(transcripts),
    loadOlder: (transcript) => source.loadOlder(transcript),
    forgetOlder: (transcript) => source.forgetOlder(transcript),
    close: () => source.close(),
  };
}
