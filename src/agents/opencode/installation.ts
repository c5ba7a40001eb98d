/** Finding OpenCode, and what it is able to do on this machine. */

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { xdg } from '../../config/paths.ts';
import type { AgentReport, Billing } from '../../model/agent.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { sandboxFault } from '../../sandbox/probe.ts';
import { findExecutable } from '../../system/environment.ts';
import type { AgentHost, Installation } from '../contract.ts';
import { locateProgram, readVersion, versionFault, versionReport } from '../installation.ts';
import { serverKey } from '../shared-server.ts';
import { HOW_TO_LOG_IN } from './failures.ts';
import { billingFor, loginFile } from './login.ts';
import { listModels, type Model } from './models.ts';
import { Health, type Provider } from './protocol.ts';
import type { Lease, ServerRequirements, Servers } from './servers.ts';
import { OPENCODE } from './servers.ts';

const REPORT_LIFE_MS = 10 * 60_000;

export const LOGGED_OUT = `OpenCode is not logged in to any provider. ${HOW_TO_LOG_IN}`;

const CAVEATS = [
  'OpenCode has no sandbox of its own. Reeve makes it ask, but it runs the tools of its plugins unasked and unconfined.',
];

export function locate(installation: Installation): string {
  return locateProgram(OPENCODE, installation);
}

class WrongVersion extends Problem {
  constructor(
    readonly version: string,
    fault: string,
  ) {
    super('failed', fault);
  }
}

export function refuseWrongVersion(version: string): void {
  const fault = versionFault(OPENCODE, version);
  if (fault) throw new WrongVersion(version, fault);
}

/** The program is slow to start, so `--version` is run only to explain a server that failed. */
export function blamingVersion<T>(connecting: Promise<T>, installation: Installation): Promise<T> {
  return connecting.catch(async (error) => {
    const version = await readVersion(locate(installation), installation.environment).catch(() => null);
    if (version) refuseWrongVersion(version);
    throw error;
  });
}

/** Hands `use` a server of a version that will do, and releases it on any failure. */
export async function withCurrentServer<Given extends Lease, T>(
  connecting: Promise<Given>,
  installation: Installation,
  use: (lease: Given, version: string) => Promise<T>,
): Promise<T> {
  const lease = await blamingVersion(connecting, installation);
  try {
    const { version } = await lease.client.read(Health, (client) => client.global.health());
    refuseWrongVersion(version);
    return await use(lease, version);
  } catch (error) {
    await lease.release();
    throw error;
  }
}

export interface Findings {
  version: string;
  models: Model[];
  billingFor(provider: Provider): Billing;
}

export function lookAround(servers: Servers, need: ServerRequirements): Promise<Findings> {
  return withCurrentServer(servers.connectUnchecked(need), need, async (lease, version) => {
    const models = await listModels(lease);
    await lease.release();
    return {
      version,
      models,
      billingFor: (provider) => billingFor(provider, lease.layers, need.environment),
    };
  });
}

/** Only a server knows the models, and one takes seconds to start, so a good report is kept while nothing changes. */
export class Inspector {
  private readonly recent = new Map<string, { report: Promise<AgentReport>; until: number }>();

  constructor(
    private readonly lookAround: (need: ServerRequirements) => Promise<Findings>,
    private readonly host: AgentHost,
  ) {}

  async inspect(installation: Installation): Promise<AgentReport> {
    const [report, fault] = await Promise.all([
      this.recall(installation),
      sandboxFault(installation.environment),
    ]);
    return { ...report, sandbox: { fault } };
  }

  private async recall(installation: Installation): Promise<AgentReport> {
    const now = this.host.clock.now();
    for (const [key, { until }] of this.recent) if (until < now) this.recent.delete(key);
    const key = serverKey('report', [installation, changeTimes(installation)]);
    const entry = this.recent.get(key) ?? { report: this.ask(installation), until: now + REPORT_LIFE_MS };
    this.recent.set(key, entry);
    const report = await entry.report;
    if (report.status !== 'ready') this.recent.delete(key);
    return report;
  }

  private async ask(installation: Installation): Promise<AgentReport> {
    const blank = { name: 'opencode', version: null, advice: null, caveats: CAVEATS, models: [] };
    let executable: string | null = null;
    try {
      executable = locate(installation);
      const need = { ...installation, executable, profile: {}, trusted: true, cwd: this.host.files };
      const { version, models: offered, billingFor } = await this.lookAround(need);
      const models = offered.map(({ id, isDefault, efforts }) => ({ id, isDefault, efforts }));
      const provider = offered.find(({ isDefault }) => isDefault)?.provider;
      const billing = provider && billingFor(provider);
      const found = { ...blank, ...versionReport(OPENCODE, version), executable, models, billing };
      return models.length > 0
        ? { ...found, status: 'ready' }
        : { ...found, status: 'logged-out', advice: LOGGED_OUT };
    } catch (error) {
      const failed = { ...blank, executable, advice: describeError(error) };
      if (error instanceof WrongVersion)
        return { ...failed, status: 'broken', ...versionReport(OPENCODE, error.version) };
      return { ...failed, status: executable ? 'broken' : 'missing' };
    }
  }
}

/** Of the program, the login and the config. */
function changeTimes({ executable, environment }: Installation): (number | null)[] {
  const config = join(xdg(environment, 'XDG_CONFIG_HOME', '.config'), 'opencode');
  const files = [
    findExecutable(executable ?? OPENCODE.command, environment),
    loginFile(environment),
    ...['opencode.json', 'opencode.jsonc'].map((name) => join(config, name)),
    environment.OPENCODE_CONFIG,
  ];
  return files.map((file) => (file && existsSync(file) ? statSync(file).mtimeMs : null));
}
