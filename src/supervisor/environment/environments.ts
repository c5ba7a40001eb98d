/** Which variables a session runs with, and what a client's call does to them. */
import type { Caller } from '../../api/server.ts';
import { layoutOf, repositoryOf } from '../../git/layout.ts';
import type { Session } from '../../model/session.ts';
import type { Fingerprints } from '../../store/fingerprints.ts';
import { type Environment, pick } from '../../system/environment.ts';
import { isAtOrInside, isInside } from '../../system/real-path.ts';
import type { Choice } from '../profiles/choice.ts';
import type { Fingerprint } from './fingerprint.ts';
import type { Logins } from './logins.ts';
import { digestsOf, recovered, restored, type Variables, variablesFrom, withAdded } from './variables.ts';

interface Dependencies {
  /** The supervisor's, which is that of whichever client started it. */
  own: Environment;
  inheritedValues: string[];
  stored: Fingerprints;
  fingerprint: Fingerprint;
  logins: Logins;
}

export class Environments {
  /** By fingerprint, so each goes only to a session that had it. */
  private readonly inherited: Map<string, string>;

  constructor(private readonly deps: Dependencies) {
    this.inherited = new Map(deps.inheritedValues.map((value) => [deps.fingerprint(value), value]));
  }

  /** All that a successor needs: the values of these sessions, and those that a dormant one would get back. */
  valuesToHandOver(awake: Variables[]): string[] {
    const held = [this.deps.own, ...awake.map(({ values }) => values)].flatMap((some) => Object.values(some));
    return [...new Set([...this.inherited.values(), ...held])];
  }

  given(client: Environment): Variables {
    return variablesFrom(client, this.deps.fingerprint);
  }

  recovered(session: string): Variables {
    return this.recoveredFrom(this.deps.stored.of(session));
  }

  /** With those of the lost ones for which the client has the very same values. */
  restored(variables: Variables, client: Environment): Variables {
    return restored(variables, client, this.deps.fingerprint);
  }

  recoveredFrom(fingerprints: Variables['fingerprints']): Variables {
    const { own, fingerprint } = this.deps;
    const inherited = Object.entries(fingerprints ?? {}).flatMap(([name, print]) => {
      const value = this.inherited.get(print);
      return value === undefined ? [] : [[name, value]];
    });
    return recovered(fingerprints, { ...own, ...Object.fromEntries(inherited) }, fingerprint);
  }

  /** All that runs for the session gets this. */
  of(session: Session, variables: Variables, { agent, profile }: Choice): Environment {
    const withoutHome = (environment: Environment) =>
      pick(
        environment,
        Object.keys(environment).filter((name) => !agent.homeVariables.includes(name)),
      );
    const added = withoutHome({ ...this.withoutProfile(session, variables), ...profile.env });
    return { ...session.environment, ...added, ...ownVariables(session) };
  }

  withoutProfile(session: Session, variables: Variables): Environment {
    const login = this.deps.logins.variablesFor(variables);
    return {
      ...pick(session.environment, ['PATH', 'HOME']),
      ...variables.values,
      ...login,
      ...ownVariables(session),
    };
  }

  digestsOf(variables: Variables, stored: Session['environment']) {
    return digestsOf(variables, stored.PATH, this.deps.fingerprint);
  }

  /** The session's variables after a call, by what the table of methods declares for that. */
  afterCall(session: Session, variables: Variables, caller: Caller, choice: () => Choice): Variables {
    const { environment: client, environmentUse: use = 'none', isResident } = caller;
    if (!client || use === 'none') return variables;
    const place = isResident ? 'another-project' : placeOf(client, session);
    if (!variables.fingerprints)
      return place === 'its-project' && !session.elsewhere ? this.given(client) : variables;
    const own = restored(variables, client, this.deps.fingerprint);
    if (place === 'another-project') return own;
    if (use === 'gives')
      return withAdded(
        own,
        place === 'its-project' ? client : { ...client, ...own.values },
        this.deps.fingerprint,
      );
    // A new key is the usual cure for a failure.
    return session.failure ? withAdded(own, loginOf(client, choice()), this.deps.fingerprint) : own;
  }

  /** For a session that takes over with another agent, whose login the earlier one may have had no use for. */
  handedOn(variables: Variables, client: Environment, successor: Choice): Variables {
    if (!variables.fingerprints) return this.given(client);
    const own = restored(variables, client, this.deps.fingerprint);
    return withAdded(own, { ...loginOf(client, successor), ...own.values }, this.deps.fingerprint);
  }
}

/** What Reeve itself tells all that runs for a session. */
export function ownVariables({ id, worktree }: Session): Environment {
  return {
    REEVE_SESSION: id,
    ...(worktree && { REEVE_WORKTREE: worktree.path }),
    ...(worktree?.port && { REEVE_PORT: String(worktree.port) }),
  };
}

function loginOf(client: Environment, { agent }: Choice): Environment {
  return pick(
    client,
    Object.keys(client).filter((name) => agent.loginVariables?.test(name)),
  );
}

/** Where a shell stands tells whose its variables are likely to be, as with direnv. */
export function placeOf(
  { PWD, HOME }: Environment,
  { cwd }: Session,
): 'its-project' | 'another-project' | 'unclear' {
  if (!PWD) return 'its-project';
  const [shell, own] = [repositoryOf(PWD), repositoryOf(cwd)];
  if (isAtOrInside(own, shell) || (isInside(shell, own) && !layoutOf(PWD))) return 'its-project';
  return layoutOf(PWD) && shell !== HOME ? 'another-project' : 'unclear';
}
