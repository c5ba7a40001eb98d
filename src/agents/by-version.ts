/** One name for a program whose major versions need an adapter each. Every call goes by the installation that it names. */
import type { Agent, Emit, Installation, OpenOptions } from './contract.ts';
import type { History } from './history.ts';
import { majorOf } from './installation.ts';
import { KnownVersions } from './known-versions.ts';

export interface Versioned {
  major: number;
  agent: Agent;
  /** Whether the session is on a server of this version that a crashed supervisor has left running. */
  holds(session: string): boolean;
}

/**
 * The oldest version comes first. It speaks for all until an installation is known, and explains one that is missing
 * or too old. `packages` are the npm packages that hold the program.
 */
export function byVersion(versions: [Versioned, ...Versioned[]], packages: string[]): Agent {
  const [{ agent: oldest }] = versions;
  const known = new KnownVersions(packages);

  async function agentFor(installation: Installation, look: 'recall' | 'ask'): Promise<Agent> {
    try {
      const major = majorOf(await known[look](oldest.locate(installation), installation.environment));
      return versions.findLast((version) => version.major <= major)?.agent ?? oldest;
    } catch {
      return oldest;
    }
  }

  /** A version manager's shim stays as it is while what it leads to changes, so a failure calls for a second look. */
  async function using<T>(
    installation: Installation,
    use: (agent: Agent) => Promise<T>,
    isSound = (_: T) => true,
  ) {
    const recalled = await agentFor(installation, 'recall');
    const attempt = use(recalled);
    if (await attempt.then(isSound, () => false)) return attempt;
    const actual = await agentFor(installation, 'ask');
    return actual === recalled ? attempt : use(actual);
  }

  async function open(options: OpenOptions, emit: Emit) {
    const openWith = (agent: Agent, isOutdated: boolean) =>
      agent.open(options, (event) =>
        emit(
          event.type === 'opened'
            ? { ...event, capabilities: agent.capabilities, isOutdated: event.isOutdated || isOutdated }
            : event,
        ),
      );
    const installation = { environment: options.environment, executable: options.profile.executable };
    // A turn that began before an upgrade ends where it runs.
    const holder = versions.find(({ holds }) => holds(options.session))?.agent;
    const isReplaced = holder && holder !== (await agentFor(installation, 'recall'));
    const rejoined = isReplaced && (await openWith(holder, true).catch(() => null));
    return rejoined || using(installation, (agent) => openWith(agent, false));
  }

  function stored<T>(installation: Installation, use: (history: History) => Promise<T>): Promise<T> {
    return using(installation, ({ name, history }) =>
      history ? use(history) : Promise.reject(new Error(`This version of ${name} keeps no history.`)),
    );
  }

  return {
    ...oldest,
    versions: Object.fromEntries(versions.map(({ major, agent }) => [major, agent])),
    open,
    inspect: (installation) =>
      using(
        installation,
        (agent) => agent.inspect(installation),
        ({ status }) => status !== 'broken',
      ),
    ownSettings: (installation, cwd) =>
      using(installation, async (agent) => (await agent.ownSettings?.(installation, cwd)) ?? {}),
    mcpServers: (installation, cwd) =>
      using(installation, async (agent) => (await agent.mcpServers?.(installation, cwd)) ?? {}),
    history: oldest.history && {
      list: (account, most) => stored(account, (history) => history.list(account, most)),
      read: (one) => stored(one, (history) => history.read(one)),
      driver: (one) => stored(one, (history) => history.driver(one)),
      fork: (one, upTo, into) => stored(one, (history) => history.fork(one, upTo, into)),
      move: (one, into) => stored(one, async (history) => (await history.move?.(one, into)) ?? true),
      interfaceArgs: (one) => stored(one, (history) => history.interfaceArgs(one)),
    },
  };
}
