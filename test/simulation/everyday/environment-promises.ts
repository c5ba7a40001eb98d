/** An agent starts with the variables of the shells that gave it some, whichever others have called since. */
import type { OpenOptions } from '../../../src/agents/contract.ts';
import type { Environment } from '../../../src/system/environment.ts';
import type { Call } from '../person.ts';
import { creationIn, nameOf, type Scene } from './scene.ts';

export class EnvironmentPromises {
  /** By the session's name, the shells whose variables it may have. */
  private readonly givers = new Map<string, Environment[]>();
  private readonly answered = new Set<Call>();

  constructor(private readonly scene: Scene) {}

  onAttempt(call: Call): void {
    const { method, params, shell = {} } = call;
    const { name, origin } = creationIn(call) ?? {};
    if (name) this.add(name, origin ? this.giversOf(origin) : [shell]);
    else if (method === 'goal/set' || params.replaceEnvironment)
      this.add(nameOf(this.scene, params.session), [shell]);
    else return;
    // A fork takes them as they are when it is made, which may be some steps after its call.
    for (const { name: fork, origin: from } of this.scene.person.asked.flatMap(
      (each) => creationIn(each) ?? [],
    ))
      if (from && !this.exists(fork)) this.add(fork, this.giversOf(from));
  }

  onDone(call: Call): void {
    const { params, shell = {} } = call;
    this.answered.add(call);
    if (!params.replaceEnvironment) return;
    // A goal that was asked for earlier may still be set later.
    const late = this.scene.person.asked.filter(
      (each) =>
        each.method === 'goal/set' && each.params.session === params.session && !this.answered.has(each),
    );
    this.givers.set(nameOf(this.scene, params.session), [shell, ...late.map((each) => each.shell ?? {})]);
  }

  onOpen({ session, environment }: OpenOptions): void {
    const shells = [...this.giversOf(session), { REEVE_SESSION: session }];
    for (const [name, value] of Object.entries(environment)) {
      const isOwn = shells.some((shell) => shell[name] === value);
      this.scene.promises.expect(isOwn, 'environment', `${session} starts with another's ${name}=${value}`);
    }
  }

  private exists(name: string): boolean {
    return this.scene.machine.view.records.some(({ session }) => session.name === name);
  }

  private giversOf(session: string): Environment[] {
    return this.givers.get(nameOf(this.scene, session)) ?? [];
  }

  private add(name: string, shells: Environment[]): void {
    this.givers.set(name, [...new Set([...(this.givers.get(name) ?? []), ...shells])]);
  }
}
