import type { AcpDefinition, Agent, Installation } from '../../agents/contract.ts';
import { unavailableAgent } from '../../agents/unavailable.ts';
import { suggest } from '../../config/nearest.ts';
import { Config, type NamedProfile, type ServerConfig, type WatchdogConfig } from '../../config/schema.ts';
import type { AgentReport } from '../../model/agent.ts';
import { type BrowserSetting, lackingIn } from '../../model/browser.ts';
import { Problem } from '../../model/problem.ts';
import type { Session, Settings } from '../../model/session.ts';
import { type Environment, expandHome, pick } from '../../system/environment.ts';
import { sha256 } from '../../system/sha256.ts';
import type { Choice } from './choice.ts';
import { canLocate } from './installation.ts';
import { entryFor } from './repository-entry.ts';
import { sandboxChoice, settleSandbox } from './sandbox-choice.ts';

const SETUP_MS = 30 * 60_000;

export interface SessionChoice extends Choice {
  /** Changes with the config, and the agent is then checked and started again. */
  digest: string;
}

/** The agents and profiles that the config names. A config that breaks later leaves the last sound one in force. */
export class AgentCatalog {
  private config = Config.parse({});
  private agents: Agent[];

  constructor(
    private readonly agentsFor: (acp: Record<string, AcpDefinition>) => Agent[],
    private readonly readConfig: () => Config,
  ) {
    this.agents = agentsFor({});
    this.refreshIfSound();
  }

  /** For a new session: by the name of a profile or an agent, or else the first agent that is installed. */
  choose(name: string | undefined, environment: Environment): Choice {
    this.refresh();
    const chosen = name ?? this.defaultAgent(environment)?.name ?? this.names[0] ?? '';
    const choice = this.find(chosen) ?? this.find(chosen.toLowerCase());
    if (choice) return choice;
    throw new Problem('usage', `There is no agent or profile "${chosen}". ${suggest(chosen, this.names)}`);
  }

  /** For a session that exists, as the config stands now. */
  choiceOf({ agent, profile }: Session): SessionChoice {
    this.refreshIfSound();
    const choice = profile === null ? this.plain(agent) : this.find(profile);
    if (choice?.agent.name === agent) return { ...choice, digest: this.digestOf(choice) };
    const advice = `config.toml no longer has "${profile ?? agent}" as it was. Put it back, or remove the session.`;
    return { ...bare(unavailableAgent(agent, advice)), digest: GONE };
  }

  /** With the sandbox that a new session gets, by the config that `choose` has just read. */
  startingSettings(
    choice: Choice,
    own: Settings,
    isPreferred: boolean,
    client: Environment,
  ): Promise<Settings> {
    const name = choice.profileName ?? choice.agent.name;
    const fallback = this.fallbackOf(name);
    // Now, rather than in the night.
    if (fallback !== undefined && !(this.find(fallback) ?? this.find(fallback.toLowerCase()))) {
      const cause = `The fallback of the profile "${name}" names no agent or profile: "${fallback}".`;
      throw new Problem('usage', `${cause} ${suggest(fallback, this.names)}`);
    }
    const defaults = { configured: this.config.sessions.sandbox, isPreferred };
    return settleSandbox(choice, own, defaults, installationOf(choice, client).environment);
  }

  /** Where the work of a profile or an agent goes at a usage limit, as the config stands now. */
  fallbackOf(name: string): string | undefined {
    this.refreshIfSound();
    return Object.hasOwn(this.config.profiles, name) ? this.config.profiles[name]?.fallback : undefined;
  }

  /** Reads the file, so it is for the edges of a turn and never for each event. */
  watchdogs(): WatchdogConfig {
    this.refreshIfSound();
    return this.config.watchdogs;
  }

  /** Refuses a session's browser recovery that, together with the config's, could never capture a page. */
  checkBrowser(own: BrowserSetting | undefined): void {
    const lacking = own ? lackingIn(this.watchdogs().browser, own) : [];
    if (lacking.length === 0) return;
    const flags = lacking.map((key) => `--browser-${key}`).join(', ');
    throw new Problem(
      'usage',
      `Browser recovery lacks its ${lacking.join(', ')}. Give that too, as with ${flags}, or set [watchdogs.browser] in config.toml.`,
    );
  }

  pullRequests(): Config['pull_requests'] {
    this.refreshIfSound();
    return this.config.pull_requests;
  }

  backlog(): Config['backlog'] {
    this.refreshIfSound();
    return this.config.backlog;
  }

  takesCheckpoints(): boolean {
    this.refreshIfSound();
    return this.config.checkpoints.enabled;
  }

  /** Null is for ever, as it is while the config is broken: that may be what it means to say. */
  checkpointsKeep(): number | null {
    return this.refreshIfSound() ? this.config.checkpoints.keep : null;
  }

  /** Null while the config is broken. */
  servers(): Record<string, ServerConfig> | null {
    return this.refreshIfSound() ? this.config.servers : null;
  }

  /** By agent, where the server listens that it starts by itself. */
  backgroundSockets(environment: Environment): [agent: string, socket: string][] {
    return this.agents.flatMap(({ name, backgroundSocket }) =>
      backgroundSocket ? [[name, backgroundSocket(environment)]] : [],
    );
  }

  /** For a server in the config: the agent or profile that it names, or else the agent that has servers. */
  watcher(name: string | undefined): Choice {
    const able = this.agents.filter(({ watchServer }) => watchServer).map((agent) => agent.name);
    const choice = this.choose(name ?? able[0], {});
    if (choice.agent.watchServer) return choice;
    throw new Problem('usage', `Reeve cannot watch a server of ${name}. Set agent to ${able.join(' or ')}.`);
  }

  /** How worktrees of this repository are made. */
  worktreesOf(source: string, environment: Environment) {
    this.refreshIfSound();
    const { directory, in: repositories, ...common } = this.config.worktrees;
    const own = entryFor(repositories, source, environment);
    const {
      copy = common.copy,
      setup = common.setup,
      teardown = common.teardown,
      setup_timeout = common.setup_timeout,
      sandbox = common.sandbox ?? true,
    } = own ?? {};
    return {
      directory: directory && expandHome(directory, environment),
      copy,
      setup,
      teardown,
      sandbox,
      limitMs: setup_timeout ?? SETUP_MS,
    };
  }

  /** Throws while the config is broken, as work would land without the checks that it may name. */
  landing(): Config['landing'] {
    this.refresh();
    return this.config.landing;
  }

  /** Each agent and each profile, as the last sound config has them. */
  choices(): Choice[] {
    this.refreshIfSound();
    return this.names.flatMap((name) => this.find(name) ?? []);
  }

  /** Each agent, and each profile that has an account of its own. */
  accounts(environment: Environment): Choice[] {
    const choices = this.names.map((name) => this.choose(name, environment));
    return choices.filter(
      ({ agent, profileName, home }) => home || (profileName ?? agent.name) === agent.name,
    );
  }

  inspect(environment: Environment, only?: string): Promise<AgentReport[]> {
    this.refreshIfSound();
    const names = only === undefined ? this.names : [only];
    return Promise.all(
      names.map(async (name) => {
        const choice = this.find(name) ?? this.choose(name, environment);
        const report = await choice.agent.inspect(installationOf(choice, environment));
        return { ...report, name, sandboxChoice: sandboxChoice(choice, this.config.sessions.sandbox) };
      }),
    );
  }

  /** The folders in which any agent, under any profile, keeps its settings and logins. */
  homes(environment: Environment): string[] {
    const variables = this.agents
      .flatMap(({ homeVariables }) => homeVariables)
      .filter((name) => name !== 'HOME');
    const ofProfiles = Object.values(this.config.profiles).flatMap(({ home }) =>
      home ? expandHome(home, environment) : [],
    );
    return [...Object.values(pick(environment, variables)), ...ofProfiles];
  }

  private defaultAgent(environment: Environment): Agent | undefined {
    const firstOf = (agents: Agent[]) => agents.find((agent) => canLocate(agent, { environment }));
    const first = firstOf(this.agents);
    // A profile of its name may bring a login.
    if (!first?.isUnused?.(environment) || Object.hasOwn(this.config.profiles, first.name)) return first;
    const next = firstOf(this.agents.filter((agent) => agent !== first));
    return next?.isLastResort ? next : first;
  }

  private digestOf({ agent, profile, defaults }: Choice): string {
    const definition = [profile, defaults, this.config.agents[agent.name]];
    return sha256(JSON.stringify(definition)).slice(0, 16);
  }

  private get names(): string[] {
    return [...new Set([...this.agents.map(({ name }) => name), ...Object.keys(this.config.profiles)])];
  }

  /** A profile may take an agent's own name, and then stands for it. */
  private find(name: string): Choice | undefined {
    const named = Object.hasOwn(this.config.profiles, name) ? this.config.profiles[name] : undefined;
    if (!named) return this.plain(name);
    const agent = this.agents.find((candidate) => candidate.name === named.agent);
    const advice = `The profile "${name}" names no agent: "${named.agent}". ${suggest(named.agent, this.names)}`;
    return withProfile(agent ?? unavailableAgent(named.agent, advice), name, named);
  }

  private plain(name: string): Choice | undefined {
    const agent = this.agents.find((candidate) => candidate.name === name);
    return agent && bare(agent);
  }

  private refresh(): void {
    this.config = this.readConfig();
    this.agents = this.agentsFor(this.config.agents);
  }

  private refreshIfSound(): boolean {
    try {
      this.refresh();
      return true;
    } catch {
      // Starting a session, the dashboard and `reeve doctor` all report it.
      return false;
    }
  }
}

/** The digest of a choice that cannot be started. A session that is still open goes on as it is. */
export const GONE = 'gone';

function bare(agent: Agent): Choice {
  return { agent, profileName: null, profile: {}, defaults: {}, home: undefined };
}

function withProfile(agent: Agent, profileName: string, { defaults, home, profile }: NamedProfile): Choice {
  return { agent, profileName, profile, defaults, home };
}

/** For an agent that is yet to have a session, which would remember its home. */
export function installationOf({ agent, profile, home }: Choice, client: Environment): Installation {
  const account =
    home && agent.options.includes('home') ? agent.environmentForHome(expandHome(home, client)) : {};
  return { environment: { ...client, ...profile.env, ...account }, executable: profile.executable };
}
