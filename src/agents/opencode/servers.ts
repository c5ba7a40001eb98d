/**
 * One `opencode serve` carries all sessions that share an executable, a login, a project's variables and a
 * profile. Its config is fixed at the start, so a directory that needs other rules gets another server.
 */

import { z } from 'zod';
import { layoutOf } from '../../git/layout.ts';
import { Problem } from '../../model/problem.ts';
import type { Profile } from '../../model/profile.ts';
import type { Environment } from '../../system/environment.ts';
import { realPath } from '../../system/real-path.ts';
import { projectVariables, serverVariables } from '../../system/session-variables.ts';
import { type AgentHost, Refusal } from '../contract.ts';
import type { Program } from '../installation.ts';
import { type Seat, type Share, SharedServers, serverKey } from '../shared-server.ts';
import type { Api } from './api.ts';
import { addedConfig } from './config.ts';
import { filledIn } from './config-files.ts';
import { loadErrorOf } from './failures.ts';
import { type Plan, recipeFor } from './launch.ts';
import { type Layers, readLayers } from './layers.ts';
import { findLegacySeat, fromLegacy, isLegacy, removeLegacyFiles } from './legacy-servers.ts';
import { hearingLoadErrors } from './load-errors.ts';
import { loginIdentity } from './login.ts';
import { PLUGIN_SOURCE } from './plugin.ts';
import { Config, Persona } from './protocol.ts';
import type { Sources } from './rule-lists.ts';
import {
  foresee,
  holds,
  neededRules,
  type Rulebook,
  type RulesByPersona,
  readRulebook,
  type ServerReport,
} from './rulebook.ts';
import { isPure, mayHavePlugins } from './trust.ts';

export const OPENCODE: Program = {
  title: 'OpenCode',
  command: 'opencode',
  oldest: '1.19.0',
  tested: '2.2.5',
  alsoTested: '1.19.5',
  tooNew: { from: '3.0.0', downgrade: 'npm install -g @opencode/cli@2' },
  install: 'npm install -g @opencode/cli',
  // Both packages name their program `opencode`, so npm refuses to install one over the other.
  upgrade: 'npm install -g opencode-ai',
};

export const HOME_VARIABLES = [
  'HOME',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_STATE_HOME',
  'OPENCODE_CONFIG',
  'OPENCODE_CONFIG_DIR',
];

export interface ServerRequirements {
  executable: string;
  environment: Environment;
  profile: Profile;
  trusted: boolean;
  cwd: string;
  session?: string;
  agentSessionId?: string | null;
  profileChanged?: boolean;
}

export interface Lease extends Share<Api>, ServerReport {
  layers: Layers;
}

export interface SessionLease extends Lease {
  rulebook: Rulebook;
  /** Work has gone on there since the last supervisor crashed. */
  isRejoined: boolean;
  /** Warnings about what OpenCode failed to load in the directory. */
  loadErrors: string[];
  /** Runs after what the server's other sessions have handed in. */
  inTurn(work: () => Promise<void>): Promise<void>;
}

/** What is known of a running server. */
interface Notes {
  loadErrors: Map<string, Set<string>>;
  queue: Promise<unknown>;
}

type Ground = ServerRequirements & Sources;

export class Servers {
  private readonly shared: SharedServers;
  private readonly notes = new Map<string, Notes>();
  /** By the key that the files led to, the rules that a server turned out to need. */
  private readonly learnt = new Map<string, RulesByPersona>();

  constructor(private readonly host: AgentHost) {
    this.shared = new SharedServers(host, OPENCODE, PLUGIN_SOURCE);
  }

  holds(session: string): boolean {
    return this.shared.seatLeftBy(session) !== null;
  }

  /** A server that is known to ask. The files foretell the rules that it needs, but only a running one can confirm them. */
  async connect(need: ServerRequirements): Promise<SessionLease> {
    const ground = await groundFor(need);
    const foreseen = foresee(ground);
    const { key: guess } = planFor(foreseen, ground);
    let rules = this.learnt.get(guess) ?? foreseen;
    const root = layoutOf(need.cwd)?.root ?? realPath(need.cwd) ?? need.cwd;

    const left = await this.seatLeftBy(need);
    if (left) {
      const lease = await this.check(left, planFor(rules, ground).plan, ground);
      if (await hasWork(lease)) return { ...lease, isRejoined: true };
      if (!need.profileChanged && holds(neededRules(lease.rulebook, root), lease.rulebook)) return lease;
      await lease.release();
    }
    for (let tries = 0; tries < 2; tries += 1) {
      const { key, plan } = planFor(rules, ground);
      const lease = await this.check({ key, isOutdated: false }, plan, ground);
      const needed = neededRules(lease.rulebook, root);
      if (holds(needed, lease.rulebook)) return lease;
      await lease.release();
      if (JSON.stringify(needed) === JSON.stringify(rules)) break;
      this.learnt.set(guess, needed);
      rules = needed;
    }
    throw new Problem(
      'failed',
      "OpenCode cannot be made to ask, as a managed config, a plugin or the repository's config overrides Reeve's rules. `opencode agent list` shows the rules to remove.",
    );
  }

  /** For looking around. No session may run on it, as its rules are unchecked. */
  async connectUnchecked(need: ServerRequirements): Promise<Lease> {
    const ground = await groundFor(need);
    const { key, plan } = planFor(foresee(ground), ground);
    return this.lease({ key, isOutdated: false }, plan, ground, ({ client }) => viewOf(client));
  }

  private async seatLeftBy({ session, agentSessionId, cwd }: ServerRequirements): Promise<Seat | null> {
    if (!session) return null;
    const seat = this.shared.seatLeftBy(session);
    return seat ?? (agentSessionId ? findLegacySeat(agentSessionId, cwd, this.host) : null);
  }

  private check(seat: Seat, plan: Plan, ground: Ground): Promise<SessionLease> {
    const { key } = seat;
    const { cwd, layers } = ground;
    const view = async (client: Api, directory?: string) => {
      const report = await viewOf(client, directory);
      return isLegacy(key, this.host) ? fromLegacy(report) : report;
    };
    return this.lease(seat, plan, ground, async ({ client }) => {
      const notes = this.notes.get(key) ?? { loadErrors: new Map(), queue: Promise.resolve() };
      this.notes.set(key, notes);
      const errorsIn = (directory: string): Set<string> => {
        const place = realPath(directory) ?? directory;
        return notes.loadErrors.get(place) ?? notes.loadErrors.set(place, new Set()).get(place);
      };
      const here = await hearingLoadErrors(
        client,
        this.host.clock,
        (directory, failure) => errorsIn(directory).add(loadErrorOf(failure)),
        () => view(client),
      );
      const elsewhere = layers.hasFiles ? await view(client, this.host.files) : here;
      return {
        ...here,
        rulebook: readRulebook(here, elsewhere, ground),
        isRejoined: false,
        loadErrors: [...errorsIn(cwd)],
        inTurn(work: () => Promise<void>) {
          const result = notes.queue.then(work);
          notes.queue = result.catch(() => {});
          return result;
        },
      };
    });
  }

  private async lease<T>(seat: Seat, plan: Plan, ground: Ground, look: (share: Share<Api>) => Promise<T>) {
    const { key } = seat;
    const recipe = recipeFor(key, plan, ground.cwd, this.host);
    const cleanUp = () => {
      this.notes.delete(key);
      recipe.cleanUp?.();
      removeLegacyFiles(key, this.host);
    };
    const share = await this.shared.connect(seat, { ...recipe, cleanUp }, ground.session);
    try {
      return { ...share, ...(await look(share)), layers: ground.layers };
    } catch (error) {
      await share.release();
      throw blamingConfig(error);
    }
  }
}

/** For the first calls to a server of either version, which it refuses if its config is at fault. */
export function blamingConfig(error: unknown): unknown {
  if (!(error instanceof Refusal)) return error;
  return new Problem(
    'failed',
    `OpenCode cannot read its config (${error.message}). Fix that, then try again.`,
  );
}

async function groundFor(need: ServerRequirements): Promise<Ground> {
  return { ...need, layers: await readLayers(need.cwd, need.environment, need.trusted) };
}

function planFor(rules: RulesByPersona, ground: Ground): { key: string; plan: Plan } {
  const { executable, environment, profile, trusted, cwd, session, layers } = ground;
  // OPENCODE_PURE would keep Reeve's plugin out too, so it stays only where it has others to keep out.
  const staysPure = isPure(environment) && mayHavePlugins(cwd, environment);
  const given = {
    executable,
    config: addedConfig(rules, ground),
    instructions: profile.instructions,
    compactTokens: profile.compactTokens,
    trusted,
    staysPure,
  };
  const login = [loginIdentity(environment), filledIn(layers.own, environment)];
  // Without the plugin, only a server of its own can give a session its variables.
  const owner = staysPure && session;
  return {
    key: serverKey('opencode', [given, projectVariables(environment), login, owner, PLUGIN_SOURCE]),
    plan: { ...given, environment: owner ? environment : serverVariables(environment) },
  };
}

async function viewOf(api: Api, directory?: string): Promise<ServerReport> {
  return {
    config: await api.read(Config, (client) => client.config.get({ directory })),
    personas: await api.read(z.array(Persona), (client) => client.app.agents({ directory })),
  };
}

async function hasWork({ client, release }: Lease): Promise<boolean> {
  const statuses = await client
    .read(z.record(z.string(), z.unknown()), ({ session }) => session.status())
    .catch(async (error) => {
      await release();
      throw error;
    });
  return Object.keys(statuses).length > 0;
}
