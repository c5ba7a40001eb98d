/** What a session's agent is started with, from the config, its variables and the ledger as they are now. */

import type { OpenOptions } from '../../agents/contract.ts';
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import { mayDelegate, type Session } from '../../model/session.ts';
import type { Ledger } from '../../store/ledger.ts';
import type { Environment } from '../../system/environment.ts';
import type { Environments } from '../environment/environments.ts';
import type { Variables } from '../environment/variables.ts';
import { GONE, type SessionChoice } from '../profiles/catalog.ts';
import { checkEnforceable } from '../profiles/enforceable.ts';
import { storedEnvironment } from '../profiles/installation.ts';
import type { AgentSetup } from '../step/surroundings.ts';
import { directoryFault } from './directories.ts';
import { trustOf } from './trust.ts';

export function setupFor(
  session: Session,
  choice: SessionChoice,
  variables: Variables,
  environments: Environments,
  ledger: Ledger,
): AgentSetup {
  const { agent, defaults, profile, digest } = choice;
  const isGone = digest === GONE;
  // An agent takes its MCP servers as it starts.
  const tools = mayDelegate(session) ? '+delegation' : '';
  return {
    defaults: isGone ? (session.applied?.settings ?? {}) : defaults,
    profile: isGone ? (session.applied?.profile ?? '') : digest + tools,
    capabilities: isGone ? session.capabilities : agent.capabilities,
    environment() {
      const installation = {
        environment: environments.of(session, variables, choice),
        executable: profile.executable,
      };
      const stored = storedEnvironment(session, agent, installation, variables.sparePath);
      return { stored, ...environments.digestsOf(variables, stored) };
    },
    trust: () => trustOf(session, agent, environments.of(session, variables, choice), ledger),
  };
}

export function openOptionsFor(
  { session, outbox }: SessionRecord,
  choice: SessionChoice,
  environment: Environment,
): Omit<OpenOptions, 'profileChanged'> {
  const { id, agentSessionId, name, cwd, applied, goal, elsewhere } = session;
  // Work that is under way must be rejoined whatever else has changed, if only to stop it.
  if (!busyWith({ session }, ...AGENT_WORK) && !elsewhere) {
    const fault = directoryFault(session);
    if (fault) throw new Problem('not-found', fault);
    choice.agent.locate({ environment, executable: choice.profile.executable });
    checkEnforceable(choice, session.settings);
  }
  return {
    session: id,
    agentSessionId,
    name,
    cwd,
    settings: applied?.settings ?? session.settings,
    profile: choice.profile,
    environment,
    elsewhere: elsewhere ?? undefined,
    knownUntil: session.lastTurn?.startedAt,
    trusted: applied?.trusted ?? false,
    schema: applied?.schema,
    spendCapUsd:
      goal?.budget.usd && goal.id === applied?.cappedFor
        ? goal.budget.usd - (goal.spent.costUsd ?? 0)
        : undefined,
    unconfirmed: outbox.filter(({ delivery }) => delivery === 'sent').map((message) => message.id),
  };
}
