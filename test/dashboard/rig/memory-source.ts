import { METHODS, type Method, type Params, type Result } from '../../../src/api/methods.ts';
import {
  findTranscript,
  type HostState,
  type Reach,
  type Source,
  type SourceState,
} from '../../../src/api/source.ts';
import type { Item } from '../../../src/model/item.ts';
import { LIMITS } from '../../../src/model/limits.ts';
import {
  foldOverview,
  inboxOf,
  type OverviewChange,
  type SessionRecord,
} from '../../../src/model/overview.ts';
import { Problem } from '../../../src/model/problem.ts';
import { excerptFor, searchTerms } from '../../../src/model/search.ts';
import {
  foldTranscript,
  sameTranscript,
  type Transcript,
  type TranscriptChange,
  type TranscriptId,
} from '../../../src/model/transcript.ts';
import { CODEX, HOME, record } from './samples.ts';

type Handlers = {
  [M in Method]?: (params: Params<M>, host?: string | null) => Result<M> | Promise<Result<M>>;
};

/** Checks calls against the API's schemas, records them, and does the least that a supervisor would. */
export class MemorySource implements Source {
  state: SourceState;
  readonly calls: { method: Method; params: unknown; host?: string | null }[] = [];
  drafts: Record<string, string> = {};
  /** All that have the same drafts, this one included. */
  private sharing: MemorySource[] = [this];
  private followsDrafts = false;
  private readonly listeners = new Set<() => void>();

  readonly handlers: Handlers = {
    'agent/list': () => [CODEX],
    'away/read': () => null,
    'backlog/list': () => [],
    'report/read': () => Promise.reject(new Problem('version', 'The supervisor is too old for that.')),
    'directory/complete': () => [],
    'directory/files': () => [],
    'file/complete': () => [],
    'repository/recent': () => [],
    'session/preview': ({ cwd }) => ({ repo: cwd.replace('~', HOME), profile: {}, config: {} }),
    'item/read': ({ seq }) => this.items.filter((item) => item.seq === seq)[0],
    'item/search': ({ query, transcript, before = Number.POSITIVE_INFINITY, limit }) =>
      this.items
        .filter((item) => item.seq < before && (!transcript || sameTranscript(item, transcript)))
        .flatMap((item) => {
          const excerpt = excerptFor(item, searchTerms(query));
          return excerpt === null ? [] : [{ ...item, excerpt }];
        })
        .reverse()
        .slice(0, limit),
    'work/diff': () => ({ against: 'main', isShared: false, files: [] }),
    'grant/offer': () => Promise.reject(new Problem('version', 'The supervisor is too old for that.')),
    'land/preview': () => Promise.reject(new Problem('version', 'The supervisor is too old for that.')),
    'import/list': () => ({ found: [], troubles: [] }),
    'grant/suggest': () => [],
    'ledger/list': () => [],
    'message/history': () => [],
    'message/send': () => ({ id: 'sent' }),
    'draft/list': () => ({ ...this.drafts }),
    'draft/save': ({ key, text, replaces }) => {
      const kept = this.drafts[key] ?? '';
      if (replaces !== undefined && replaces !== kept && text !== kept) return { kept };
      if (text === '') delete this.drafts[key];
      else this.drafts[key] = text;
      for (const source of this.sharing) source.draftsChanged();
      return {};
    },
    'draft/subscribe': () => {
      this.followsDrafts = true;
      return {};
    },
    'session/create': ({ name = 'created' }) => {
      const id = `session-${this.calls.length}`;
      this.change({ type: 'session-added', record: record(id, { name }) });
      return { id };
    },
    'session/mark-read': ({ session }) => {
      this.change({ type: 'session-changed', session, fields: { unread: false } });
      return {};
    },
    'session/archive': ({ session, archived }) => {
      this.change({ type: 'session-changed', session, fields: { archived } });
      return {};
    },
    'session/pin': ({ session, pinned }) => {
      this.change({ type: 'session-changed', session, fields: { pinned } });
      return {};
    },
    'request/decide': ({ request }) => {
      const open = this.state.overview && inboxOf(this.state.overview).find(({ id }) => id === request);
      if (!open) throw new Problem('conflict', 'That request has been answered already.');
      this.change({ type: 'request-closed', session: open.session, id: request });
      const asker = this.state.overview?.records.find(({ session }) => session.id === open.session);
      if (asker?.requests.length === 0)
        this.change({ type: 'session-changed', session: open.session, fields: { state: 'working' } });
      return {};
    },
  };

  constructor(
    records: SessionRecord[],
    private readonly items: Item[],
  ) {
    this.state = { reach: { status: 'connected' }, overview: { records, rateLimits: [] }, transcripts: [] };
  }

  paramsOf(method: Method): unknown[] {
    return this.calls.filter((call) => call.method === method).map(({ params }) => params);
  }

  /** The calls that change something other than a draft or a mark of what was seen. */
  deeds(): Method[] {
    const methods = this.calls.map(({ method }) => method);
    return methods.filter(
      (name) => METHODS[name].changes && !['draft/save', 'session/mark-read', 'away/seen'].includes(name),
    );
  }

  fail(method: Method, reason: string): void {
    this.handlers[method] = () => Promise.reject(new Problem('failed', reason));
  }

  change(change: OverviewChange): void {
    this.set({ overview: this.state.overview && foldOverview(this.state.overview, change) });
  }

  stream(change: TranscriptChange, id: TranscriptId | undefined = this.state.transcripts[0]): void {
    if (id) this.update(id, (transcript) => foldTranscript(transcript, change));
  }

  /** As if both were connected to one supervisor. */
  shareDraftsWith(other: MemorySource): void {
    this.drafts = other.drafts;
    this.sharing = other.sharing;
    this.sharing.push(this);
  }

  reach(reach: Reach): void {
    this.followsDrafts = false;
    this.set({ reach });
  }

  /** Adds a host or changes it, with the records of its first snapshot. */
  host(name: string, fields: Partial<HostState> = {}, records: SessionRecord[] = []): void {
    const { hosts = [], overview } = this.state;
    const fresh: HostState = {
      name,
      reach: { status: 'connected' },
      home: `/srv/${name}`,
      isHeard: true,
      paused: false,
    };
    const all = hosts.some((host) => host.name === name) ? hosts : [...hosts, fresh];
    this.set({
      hosts: all.map((host) => (host.name === name ? { ...host, ...fields } : host)),
      overview: overview && { ...overview, records: [...overview.records, ...records] },
    });
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async call<M extends Method>(method: M, params: Params<M>, host?: string | null): Promise<Result<M>> {
    METHODS[method].params.parse(params);
    this.calls.push({ method, params, host });
    const result = await this.handlers[method]?.(params, host);
    return result === undefined ? ({} as Result<M>) : result;
  }

  follow(ids: TranscriptId[]): void {
    const load = (id: TranscriptId) => ({ ...id, ...this.page(id, Number.POSITIVE_INFINITY) });
    this.set({ transcripts: ids.map((id) => findTranscript(this.state, id) ?? load(id)) });
  }

  async loadOlder(id: TranscriptId): Promise<void> {
    this.update(id, (transcript) => {
      const { items, hasOlder } = this.page(transcript, transcript.items[0]?.seq ?? 0);
      return { ...transcript, items: [...items, ...transcript.items], hasOlder };
    });
  }

  forgetOlder(id: TranscriptId): void {
    this.update(id, (transcript) => ({
      ...transcript,
      items: transcript.items.slice(-LIMITS.pageItems),
      hasOlder: true,
    }));
  }

  close(): void {
    this.listeners.clear();
  }

  private draftsChanged(): void {
    if (this.followsDrafts) this.set({ draftChanges: (this.state.draftChanges ?? 0) + 1 });
  }

  private update(id: TranscriptId, change: (transcript: Transcript) => Transcript): void {
    const transcripts = this.state.transcripts.map((each) =>
      sameTranscript(each, id) ? change(each) : each,
    );
    this.set({ transcripts });
  }

  private page({ session, subagent }: TranscriptId, before: number) {
    const all = this.items.filter(
      (item) => item.session === session && item.subagent === subagent && item.seq < before,
    );
    return { items: all.slice(-LIMITS.pageItems), hasOlder: all.length > LIMITS.pageItems };
  }

  private set(fields: Partial<SourceState>): void {
    this.state = { ...this.state, ...fields };
    for (const listener of this.listeners) listener();
  }
}
