/** What a server of version 2 is started with, and what makes a session on it ask. */
import type { Settings } from '../../../model/session.ts';
import type { Environment } from '../../../system/environment.ts';
import type { AgentHost, OpenOptions } from '../../contract.ts';
import type { Keep } from '../launch.ts';
import { decidingRule } from '../rule-lists.ts';
import type { ServerRequirements } from '../servers.ts';
import type { Verdict } from '../verdict.ts';
import type { Permission, Rule } from './protocol.ts';
import type { Lease } from './servers.ts';
import { ruleOf } from './translate.ts';

/** What Reeve has OpenCode run. A server that was started with other code takes no further turn. */
export const OWN_CODE = '';

export interface Setup {
  /** Sessions share a server only if they agree in this. */
  identity: unknown[];
  /** Added to the server's. */
  variables(keep: Keep): Environment;
}

export interface Guard {
  /** For a new session, whose sub-agents inherit them. */
  rules?: Rule[];
  canConfine: boolean;
  warnings: string[];
  /** Throws a `Problem` if these cannot be enforced. */
  check(settings: Settings): void;
  verdictOn(permission: Permission, persona: string | undefined): Verdict;
}

const ASKED_ABOUT = ['shell', 'edit', 'external_directory', 'webfetch', 'websearch'];

export async function setupFor({ trusted }: ServerRequirements, _host: AgentHost): Promise<Setup> {
  return { identity: [trusted], variables: () => (trusted ? {} : NO_PROJECT_CONFIG) };
}

const NO_PROJECT_CONFIG: Environment = { OPENCODE_DISABLE_PROJECT_CONFIG: '1' };

export async function guardFor({ personas }: Lease, _options: OpenOptions): Promise<Guard> {
  return {
    rules: ASKED_ABOUT.map((action) => ({ action, resource: '*', effect: 'ask' })),
    canConfine: false,
    warnings: [],
    check() {},
    verdictOn({ action, resources }, persona) {
      const rules = personas.find(({ id }) => id === persona)?.permissions.map(ruleOf) ?? [];
      const deciding = resources.flatMap((resource) => decidingRule(rules, action, resource) ?? []);
      const denial = deciding.find((rule) => rule.action === 'deny');
      if (denial) return { type: 'deny', rule: denial };
      const rule = deciding.find((one) => one.action === 'ask');
      return rule ? { type: 'ask', rule } : { type: 'open' };
    },
  };
}
