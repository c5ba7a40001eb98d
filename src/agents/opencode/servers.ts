/**
 * One `opencode serve` carries all sessions that share an executable, an account, a PATH and a profile.
 * Its config is fixed at the start, so a directory that needs other rules gets another server.
 */

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import type { Profile } from '../../model/profile.ts';
import { type Environment, pick } from '../../system/environment.ts';
import { readJson } from '../../system/files.ts';
import { outputOf } from '../../system/processes.ts';
import { type AgentHost, Refusal } from '../contract.ts';
import type { Program } from '../installation.ts';
import { type ServerRecipe, type Share, SharedServers, serverKey } from '../shared-server.ts';
import { Api } from './api.ts';
import { configContent } from './config.ts';
import { Config, Persona } from './protocol.ts';
import { AskingRules, allowsUnasked, neededRules, usualRules } from './rules.ts';
import { GUARD_SOURCE, guardSetup } from './shell-guard.ts';
import { isPure, mayHavePlugins } from './trust.ts';

const INSTALL = 'npm install -g opencode-ai';

export const OPENCODE: Program = {
  title: 'OpenCode',
  command: 'opencode',
  oldest: '1.19.0',
  install: INSTALL,
  upgrade: INSTALL,
};

export const HOME_VARIABLES = [
  'HOME',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_STATE_HOME',
  'OPENCODE_CONFIG',
  'OPENCODE_CONFIG_DIR',
];

export interface Need {
  executable: string;
  environment: Environment;
  profile: Profile;
  trusted: boolean;
  cwd: string;
}

export interface Lease extends Share<Api> {
  config: Config;
  personas: Persona[];
}

const Access = z.object({ password: z.string(), url: z.string().optional() });

export class Servers {
  private readonly shared: SharedServers;

  constructor(private readonly host: AgentHost) {
    this.shared = new SharedServers(host, OPENCODE);
  }

  /** A server that is known to ask. Only a running one can tell which rules it needs, so the first try is a guess. */
  async connect(need: Need): Promise<Lease> {
    const guessFile = join(
      this.host.files,
      `${serverKey('opencode-rules', [identityOf(need), need.cwd])}.json`,
    );
    let rules = readJson(guessFile, AskingRules) ?? usualRules(need.profile);
    for (let tries = 0; tries < 2; tries += 1) {
      const lease = await this.connectWith(rules, need);
      const { personas, config } = lease;
      const needed = neededRules(personas, config, need.profile);
      const fits = JSON.stringify(needed) === JSON.stringify(rules);
      if (fits && !personas.some((persona) => allowsUnasked(persona, config))) return lease;
      await lease.release();
      writeFileSync(guessFile, JSON.stringify(needed), { mode: 0o600 });
      rules = needed;
    }
    throw new Problem(
      'failed',
      'OpenCode cannot be made to ask, as a managed config or a plugin overrides its permissions. `opencode agent list` shows the rules to remove.',
    );
  }

  /** For looking around. No session may run on it, as its rules are unchecked. */
  connectUnchecked(need: Need): Promise<Lease> {
    return this.connectWith(usualRules(need.profile), need);
  }

  private async connectWith(rules: AskingRules, need: Need): Promise<Lease> {
    // OPENCODE_PURE would keep the guard out too, so it stays only where it has other plugins to keep out.
    const staysPure = isPure(need.environment) && mayHavePlugins(need.cwd, need.environment);
    const key = serverKey('opencode', [identityOf(need), rules, GUARD_SOURCE, staysPure]);
    const share = await this.shared.connect(key, this.recipe(key, rules, need, staysPure));
    try {
      const config = await share.client.read(Config, (client) => client.config.get());
      const personas = await share.client.read(z.array(Persona), (client) => client.app.agents());
      return { ...share, config, personas };
    } catch (error) {
      await share.release();
      if (!(error instanceof Refusal)) throw error;
      throw new Problem(
        'failed',
        `OpenCode cannot read its config (${error.message}). Fix that, then try again.`,
      );
    }
  }

  private recipe(key: string, rules: AskingRules, need: Need, staysPure: boolean): ServerRecipe<Api> {
    const { executable, environment, profile, trusted, cwd } = need;
    const accessFile = join(this.host.files, `${key}.json`);
    const instructionsFile = join(this.host.files, `${key}.md`);
    const guardFile = join(this.host.files, `${key}.js`);
    const save = (access: z.infer<typeof Access>) =>
      writeFileSync(accessFile, JSON.stringify(access), { mode: 0o600 });
    return {
      async prepare() {
        const guard = guardSetup(guardFile, environment, staysPure);
        const own = environment.OPENCODE_CONFIG_CONTENT;
        const content = configContent(own, rules, profile, instructionsFile, guard.plugin);
        const password = randomBytes(32).toString('base64url');
        save({ password });
        writeFileSync(guardFile, GUARD_SOURCE, { mode: 0o600 });
        if (profile.instructions) writeFileSync(instructionsFile, profile.instructions, { mode: 0o600 });
        return {
          executable,
          args: ['serve', '--hostname=127.0.0.1', `--port=${await freePort()}`],
          environment: {
            ...environment,
            ...guard.environment,
            OPENCODE_CONFIG_CONTENT: content,
            OPENCODE_SERVER_USERNAME: 'opencode',
            OPENCODE_SERVER_PASSWORD: password,
            // That kind of plan mode writes a file, and leaves by itself.
            OPENCODE_EXPERIMENTAL_PLAN_MODE: 'false',
            ...(trusted ? {} : { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
          },
        };
      },
      reach: async (process) => {
        const access = readJson(accessFile, Access);
        const url = access?.url ?? /listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(outputOf(process))?.[1];
        if (!access || !url) return null;
        // The log may have been rotated by the time another supervisor adopts the server.
        if (!access.url) save({ ...access, url });
        return Api.open({ ...access, url }, cwd, this.host.clock);
      },
      cleanUp() {
        for (const file of [accessFile, instructionsFile, guardFile]) rmSync(file, { force: true });
      },
    };
  }
}

/**
 * Left to itself OpenCode takes port 4096 each time, and a connection that `fetch` has kept from the
 * last server there then fails the first call to the next.
 */
async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = z.object({ port: z.number() }).parse(probe.address());
  await once(probe.close(), 'close');
  return port;
}

function identityOf({ executable, environment, profile, trusted }: Need): unknown[] {
  const { instructions, mcp, forbidTools } = profile;
  return [
    executable,
    pick(environment, [...HOME_VARIABLES, 'PATH']),
    trusted,
    instructions,
    mcp,
    forbidTools,
  ];
}
