/** A task starts with the variables of whoever loaded it. They are kept as a session's are: the values only in memory. */
import type { BacklogRecord, Loader } from '../../model/backlog-record.ts';
import { type Environment, pick } from '../../system/environment.ts';
import { sha256 } from '../../system/sha256.ts';
import type { Variables } from '../environment/variables.ts';
import type { Supervisor } from '../runtime/supervisor.ts';

export class Loaders {
  private readonly known = new Map<string, Variables>();

  constructor(private readonly supervisor: Supervisor) {}

  /** Returns what is to be stored, and its key. */
  note(client: Environment, variables = this.supervisor.environments.given(client)): [string, Loader] {
    const homes = this.supervisor.options.catalog.choices().flatMap(({ agent }) => agent.homeVariables);
    const loader = {
      stored: pick(client, ['PATH', 'HOME', ...homes]),
      fingerprints: variables.fingerprints ?? {},
    };
    const key = sha256(JSON.stringify(loader)).slice(0, 16);
    this.known.set(key, variables);
    return [key, loader];
  }

  variablesOf({ loaders }: BacklogRecord, key: string): Variables {
    const variables =
      this.known.get(key) ?? this.supervisor.environments.recoveredFrom(loaders[key]?.fingerprints ?? {});
    this.known.set(key, variables);
    return variables;
  }

  environmentOf(backlog: BacklogRecord, key: string): Environment {
    return { ...this.variablesOf(backlog, key).values, ...backlog.loaders[key]?.stored };
  }

  /** Takes back what a crash has lost, where the client has the very same values. */
  restore(backlog: BacklogRecord, client: Environment = {}): void {
    for (const key of Object.keys(backlog.loaders))
      this.known.set(key, this.supervisor.environments.restored(this.variablesOf(backlog, key), client));
  }

  /** For the next supervisor. */
  held(): Variables[] {
    return [...this.known.values()];
  }
}
