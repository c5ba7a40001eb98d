import { isDeepStrictEqual } from 'node:util';
import { METHODS, type Method, type Params, type Result } from '../api/methods.ts';
import type { HostState, Reach, Source, SourceState } from '../api/source.ts';
import type { Host } from '../config/hosts.ts';
import { mergeBacklogNews } from '../model/backlog-news.ts';
import { hostOf, qualified } from '../model/host.ts';
import { isWhole, type Overview } from '../model/overview.ts';
import { Problem } from '../model/problem.ts';
import { addSpent } from '../model/spending.ts';
import type { TranscriptId } from '../model/transcript.ts';
import { systemClock, within } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';
import { type Answer, createGatherers, type Gatherers } from './gather.ts';
import { idsIn } from './marked.ts';
import { RemoteSource } from './remote-source.ts';

/** How long an answer about all machines waits for a host that seems to be there. */
const GATHER_MS = { reading: 1500, changing: 4000 };

/** This machine's supervisor and those of other hosts, as one. Each stays the only owner of what it has. */
export class MergedSource implements Source {
  state: SourceState;
  private readonly remotes = new Map<string, RemoteSource>();
  private readonly listeners = new Set<() => void>();
  private readonly gatherers: Gatherers = createGatherers((method, paramsFor) =>
    this.askAll(method, paramsFor),
  );
  private followed: TranscriptId[] = [];
  private mergedFrom: (Overview | null)[] = [];

  constructor(
    private readonly local: Source,
    private readonly environment: Environment,
  ) {
    this.state = local.state;
    local.subscribe(() => this.merge());
  }

  /** Connects to those that are new, and lets go of those that are gone. */
  setHosts(hosts: Host[]): void {
    for (const [name, remote] of this.remotes) {
      if (hosts.some((host) => isDeepStrictEqual(host, remote.ssh.host))) continue;
      remote.close();
      this.remotes.delete(name);
    }
    for (const host of hosts.filter(({ name }) => !this.remotes.has(name))) {
      const remote = RemoteSource.to(host, this.environment);
      this.remotes.set(host.name, remote);
      remote.subscribe(() => this.merge());
    }
    this.follow(this.followed);
    this.merge();
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async call<M extends Method>(method: M, params: Params<M>, host?: string | null): Promise<Result<M>> {
    const [id] = idsIn(METHODS[method].params, params);
    const addressed = id === undefined ? host : hostOf(id);
    const gather = addressed === undefined && this.remotes.size > 0 ? this.gatherers[method] : undefined;
    return gather ? gather(params) : this.sourceOf(addressed ?? null).call(method, params);
  }

  follow(transcripts: TranscriptId[]): void {
    this.followed = transcripts;
    for (const source of this.sources) source.follow(transcripts.filter((id) => this.ownerOf(id) === source));
  }

  loadOlder(transcript: TranscriptId): Promise<void> {
    return this.ownerOf(transcript).loadOlder(transcript);
  }

  forgetOlder(transcript: TranscriptId): void {
    this.ownerOf(transcript).forgetOlder(transcript);
  }

  close(): void {
    for (const source of this.sources) source.close();
  }

  private get sources(): Source[] {
    return [this.local, ...this.remotes.values()];
  }

  private ownerOf({ session }: TranscriptId): Source {
    const host = hostOf(session);
    return (host && this.remotes.get(host)) || this.local;
  }

  private sourceOf(host: string | null): Source {
    const source = host === null ? this.local : this.remotes.get(host);
    if (source) return source;
    throw new Problem('not-found', `There is no host "${host}". \`reeve host ls\` lists them.`);
  }

  private async askAll<M extends Method>(method: M, paramsFor: (host: string | null) => Params<M>) {
    const answers: Answer<M>[] = [];
    const failures: { host: string | null; error: unknown }[] = [];
    const hosts = [null, ...this.remotes.keys()];
    const limitMs = METHODS[method].changes ? GATHER_MS.changing : GATHER_MS.reading;
    const outcomes = await Promise.allSettled(
      hosts.map((host) => {
        const asking = this.sourceOf(host).call(method, paramsFor(host));
        const late = () => new Problem('unreachable', `${host} did not answer in time.`);
        return host === null ? asking : within(systemClock, limitMs, asking, late);
      }),
    );
    for (const [index, outcome] of outcomes.entries()) {
      const host = hosts[index] ?? null;
      if (outcome.status === 'fulfilled') answers.push({ host, result: outcome.value });
      else failures.push({ host, error: outcome.reason });
    }
    return { answers, failures };
  }

  private merge(): void {
    const hosts = [...this.remotes].map(
      ([name, { state, ssh }]): HostState => ({
        name,
        reach: state.reach,
        home: ssh.home,
        ...summaryOf(state),
      }),
    );
    const isSame = isDeepStrictEqual(hosts, this.state.hosts);
    const overviews = this.sources.map(({ state }) => state.overview);
    const { reach } = this.local.state;
    const isCurrent = isSame && reach === this.state.reach && haveSameMembers(overviews, this.mergedFrom);
    this.mergedFrom = overviews;
    const transcripts = this.sources.flatMap(({ state }) => state.transcripts);
    this.state = {
      reach,
      draftChanges: this.local.state.draftChanges,
      here: summaryOf(this.local.state),
      hosts: isSame ? this.state.hosts : hosts,
      overview: isCurrent ? this.state.overview : mergeOverviews(overviews, reach, hosts),
      transcripts: haveSameMembers(transcripts, this.state.transcripts)
        ? this.state.transcripts
        : transcripts,
    };
    for (const listener of this.listeners) listener();
  }
}

function haveSameMembers<T>(a: T[], b: T[]): boolean {
  return a.length === b.length && a.every((member, index) => member === b[index]);
}

function summaryOf({ overview }: SourceState): Pick<HostState, 'isHeard' | 'paused'> {
  return { isHeard: isWhole(overview), paused: overview?.paused ?? false };
}

/** The first is this machine's, and the others are those of the hosts. */
function mergeOverviews(
  [own = null, ...others]: (Overview | null)[],
  ownReach: Reach,
  hosts: HostState[],
): Overview | null {
  const all = [own, ...others].filter((overview) => overview !== null);
  if (!others.some(Boolean)) return own;
  const [today, ...elsewhere] = all.flatMap((overview) => overview.today ?? []);
  const limitsOf = ({ name }: HostState, index: number) =>
    others[index]?.rateLimits.map((limit) => ({ ...limit, agent: qualified(name, limit.agent) })) ?? [];
  const reached = [{ reach: ownReach, paused: own?.paused }, ...hosts].filter(
    ({ reach }) => reach.status === 'connected',
  );
  return {
    records: all.flatMap(({ records }) => records),
    unlisted: all.reduce((sum, { unlisted = 0 }) => sum + unlisted, 0),
    rateLimits: [...(own?.rateLimits ?? []), ...hosts.flatMap(limitsOf)],
    today: today && { ...today, ...elsewhere.reduce(addSpent, today) },
    backlog: mergeBacklogNews(all.flatMap(({ backlog }) => backlog ?? [])),
    servers: [
      ...(own?.servers ?? []),
      ...hosts.flatMap(
        ({ name }, index) =>
          others[index]?.servers?.map((server) => ({ ...server, agent: qualified(name, server.agent) })) ??
          [],
      ),
    ],
    grants: all.flatMap(({ grants = [] }) => grants),
    // While one that can be reached is not paused, the key for it must pause rather than end the pause.
    paused: reached.length > 0 && reached.every(({ paused }) => paused),
  };
}
