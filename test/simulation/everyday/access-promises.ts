/** No agent gets more than the person has set, and none loads a repository's settings before they trust it. */
import type { OpenOptions } from '../../../src/agents/contract.ts';
import type { Grant } from '../../../src/model/grant.ts';
import { inboxOf } from '../../../src/model/overview.ts';
import { Settings } from '../../../src/model/session.ts';
import { isAboutTrust } from '../../../src/supervisor/step/trust.ts';
import type { Call } from '../person.ts';
import { isWithin, type Reach, reachOf } from '../reach.ts';
import { creationIn, nameOf, type Scene, sessionOf } from './scene.ts';

interface Wish {
  call: Call;
  reach: Reach;
  /** A later one has been acknowledged. */
  isReplaced: boolean;
}

export class AccessPromises {
  /** By the session's name, oldest first. One whose call got no answer may or may not be in force. */
  private readonly wishes = new Map<string, Wish[]>();
  /** By the name of a session that is yet to appear: the denials of the one from which it is made. */
  private readonly denials = new Map<string, Grant[]>();
  /** By the request's id, the agent for which trust was asked. */
  private readonly trustAsked = new Map<string, string | undefined>();

  constructor(private readonly scene: Scene) {}

  onAttempt(call: Call): void {
    const { name, origin } = creationIn(call) ?? {};
    const settings = Settings.parse(call.params.settings ?? {});
    if (name && origin) {
      for (const { reach } of this.inForce(origin)) this.add(name, call, reach);
      const { grants } = this.scene.machine.view;
      const isMade = this.scene.machine.view.records.some(({ session }) => session.name === name);
      if (!isMade)
        this.denials.set(
          name,
          grants.filter(({ deny, session }) => deny && session === origin),
        );
    } else if (name) this.add(name, call, reachOf(settings));
    else if (settings.access) this.add(nameOf(this.scene, call.params.session), call, reachOf(settings));
  }

  onDone(call: Call): void {
    if (call.method !== 'session/set') return;
    const wishes = this.wishes.get(nameOf(this.scene, call.params.session)) ?? [];
    const own = wishes.findIndex((wish) => wish.call === call);
    for (const wish of wishes.slice(0, Math.max(own, 0))) wish.isReplaced = true;
  }

  /** A turn that is rejoined keeps the settings with which it began, so those may have been replaced since. */
  onOpen({ session, settings, trusted }: OpenOptions): void {
    const { machine, person, promises } = this.scene;
    const ever = this.wishes.get(nameOf(this.scene, session)) ?? [];
    const wasSet = ever.some(({ reach }) => isWithin(reachOf(settings), reach));
    promises.expect(wasSet, 'narrows', `${session} starts with more access than it was ever given`);
    if (!trusted || machine.repositorySettings.length === 0) return;
    const { agent } = sessionOf(this.scene, session) ?? {};
    const isTrusted = [...this.trustAsked].some(
      ([id, asker]) => asker === agent && person.tried.get(id)?.some(({ type }) => type === 'approve'),
    );
    promises.expect(isTrusted, 'narrows', `${session} loads settings that nobody has trusted`);
  }

  onTurnAsked(session: string): void {
    const { machine, promises } = this.scene;
    const actual = reachOf(machine.lines.get(session)?.settings ?? {});
    const isSet = this.inForce(session).some(({ reach }) => isWithin(actual, reach));
    promises.expect(isSet, 'narrows', `a turn of ${session} begins with access that was taken away`);
  }

  afterStep(): void {
    const { machine, promises } = this.scene;
    const { records, grants } = machine.view;
    for (const request of inboxOf(machine.view).filter(isAboutTrust))
      this.trustAsked.set(request.id, sessionOf(this.scene, request.session)?.agent);
    for (const { id, name } of records.map(({ session }) => session)) {
      for (const denial of this.denials.get(name) ?? []) {
        const holds =
          grants.some(({ id, ended }) => id === denial.id && !ended) &&
          denial.expiresAt > machine.clock.now();
        const isCopied = grants.some((copy) => copy.session === id && copy.name === denial.name);
        promises.expect(!holds || isCopied, 'narrows', `${id} lacks the denial "${denial.name}"`);
      }
      this.denials.delete(name);
    }
  }

  private inForce(session: string): Wish[] {
    return (this.wishes.get(nameOf(this.scene, session)) ?? []).filter(({ isReplaced }) => !isReplaced);
  }

  private add(name: string, call: Call, reach: Reach): void {
    this.wishes.set(name, [...(this.wishes.get(name) ?? []), { call, reach, isReplaced: false }]);
  }
}
