/** What there is to trust where a session works, and what the person has said about that repository. */
import type { Agent } from '../../agents/contract.ts';
import { inMainCheckout, repositoryOf } from '../../git/layout.ts';
import type { Session } from '../../model/session.ts';
import type { Ledger } from '../../store/ledger.ts';
import type { Environment } from '../../system/environment.ts';
import { realPath } from '../../system/real-path.ts';
import type { Trust } from '../step/surroundings.ts';
import { trustKey } from '../step/trust.ts';

export function trustOf({ cwd }: Session, agent: Agent, environment: Environment, ledger: Ledger): Trust {
  const directory = inMainCheckout(cwd) ?? cwd;
  const repository = repositoryOf(cwd);
  // A home that is kept in git does not make one project of all that is below it.
  const place = environment.HOME && repository === realPath(environment.HOME) ? directory : repository;
  // A released version kept its answers by directory.
  const [earlier] = [...new Set([place, directory, cwd])]
    .flatMap((path) => ledger.latestAnywhere(trustKey(agent.name, path)) ?? [])
    .sort((a, b) => b.at - a.at);
  return { place, untrusted: agent.untrustedSettings?.(cwd, environment) ?? [], earlier: earlier?.decision };
}
