/**
 * A session's variables. Their values are only ever in memory, and the store has a fingerprint of each. So a later
 * supervisor knows which are missing, and takes one back from whoever has the very same value.
 */
import { type Environment, pick } from '../../system/environment.ts';
import { projectVariables, serverVariables } from '../../system/session-variables.ts';
import type { Fingerprint } from './fingerprint.ts';

export interface Variables {
  values: Environment;
  /** By name. Undefined until a client gives it variables, as for a session that Reeve has only watched. */
  fingerprints: Record<string, string> | undefined;
  /** That of the latest client, for when the session's stored PATH no longer leads to its agent. */
  sparePath: string | undefined;
}

export function variablesFrom(client: Environment, fingerprint: Fingerprint): Variables {
  const { PATH, ...values } = serverVariables(client);
  const fingerprints = Object.entries(values).map(([name, value]) => [name, fingerprint(value)]);
  return { values, fingerprints: Object.fromEntries(fingerprints), sparePath: PATH };
}

/** What a new supervisor has of them. A session without any of its own borrows the supervisor's. */
export function recovered(
  fingerprints: Variables['fingerprints'],
  own: Environment,
  fingerprint: Fingerprint,
): Variables {
  if (!fingerprints) return { ...variablesFrom(own, fingerprint), fingerprints };
  return restored({ values: {}, fingerprints, sparePath: undefined }, own, fingerprint);
}

export function restored(variables: Variables, client: Environment, fingerprint: Fingerprint): Variables {
  const { values, fingerprints, sparePath } = variables;
  const same = Object.entries(client).filter(
    ([name, value]) => isMissing(variables, name) && fingerprints?.[name] === fingerprint(value),
  );
  return {
    values: { ...values, ...Object.fromEntries(same) },
    fingerprints,
    sparePath: client.PATH ?? sparePath,
  };
}

export function withAdded(variables: Variables, added: Environment, fingerprint: Fingerprint): Variables {
  const { values, fingerprints } = variablesFrom(added, fingerprint);
  return {
    ...variables,
    values: { ...variables.values, ...values },
    fingerprints: { ...variables.fingerprints, ...fingerprints },
  };
}

/** Those of a login are left out, as the newest login stands in for them. */
export function lostNames(variables: Variables): string[] | null {
  if (!variables.fingerprints) return null;
  // Every step asks, and usually none is missing.
  const missing = Object.keys(variables.fingerprints).filter((name) => isMissing(variables, name));
  return Object.keys(projectVariables(pick(variables.fingerprints, missing)));
}

/** The names that only one of the two has, or that have another value in each. */
export function changedNames(before: Variables, after: Variables): string[] {
  if (!before.fingerprints) return [];
  return [...new Set([...lackedNames(before, after), ...lackedNames(after, before)])].sort();
}

/** Those of `other` that it does not have, or not with that value. */
export function lackedNames({ fingerprints = {} }: Variables, other: Variables): string[] {
  const wanted = projectVariables(other.fingerprints ?? {});
  return Object.keys(wanted).filter((name) => fingerprints[name] !== wanted[name]);
}

/** Digests of what an agent would be started with: `now`, and if none had been lost. */
export function digestsOf(
  { values, fingerprints = {} }: Variables,
  path: string | undefined,
  fingerprint: Fingerprint,
) {
  const digest = (some: Environment) => fingerprint(JSON.stringify([projectVariables(some), path]));
  return { now: digest(pick(fingerprints, Object.keys(values))), whole: digest(fingerprints) };
}

function isMissing({ values, fingerprints = {} }: Variables, name: string): boolean {
  return Object.hasOwn(fingerprints, name) && !Object.hasOwn(values, name);
}
