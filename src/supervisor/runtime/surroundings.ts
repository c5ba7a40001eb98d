import { lostNames, type Variables } from '../environment/variables.ts';
import { pinSettings } from '../profiles/settings-pins.ts';
import type { AgentSetup, Surroundings } from '../step/surroundings.ts';
import { setupFor } from './agent-setup.ts';
import type { LiveSession } from './live-session.ts';

/** For one step. What costs a read of the store or of a file is looked up only if the step asks for it. */
export function surroundingsOf(
  live: LiveSession & { readonly variables: Variables },
  answersInMemory: Surroundings['answersInMemory'],
): Surroundings {
  const { clock, newId, store, transcripts, catalog, grants, environments } = live.services;
  const { session } = live.record;
  let setup: AgentSetup | undefined;
  return {
    now: clock.now(),
    newId,
    phase: live.services.phase(),
    runningItems: transcripts
      .running(session.id)
      .filter((item) => !(item.kind === 'command' && item.byPerson)),
    origin: () => live.origin(),
    grantSnapshot: () => grants.snapshot(),
    setup: () => {
      setup ??= setupFor(session, catalog.choiceOf(session), live.variables, environments, store.ledger);
      return setup;
    },
    settingsPins: (cwd) => pinSettings(catalog.choiceOf(session), cwd, live.environment()),
    lacksPlace: (record) => live.services.lacksPlace(record),
    parentsAuthority: () => live.services.live(session.parent ?? '')?.record.session.authority,
    watchdogs: () => catalog.watchdogs(),
    takesCheckpoints: () => catalog.takesCheckpoints(),
    fallback: () => catalog.fallbackOf(session.profile ?? session.agent),
    lostVariables: () => lostNames(live.variables)?.filter((name) => !(name in session.environment)) ?? null,
    earlierDecision: (key) => store.ledger.latestForKey(session.id, key),
    answersInMemory,
    storedItem: (id) => store.items.byId(session.id, id),
    counter: (name) => store.spending.counter(session.id, name),
    archivedGoals: () => store.goals.archived(session.id),
    endedTurns: () => store.runs.turnsOf(session.id),
    turnCount: () => store.turns.count(session.id),
    turnRecord: (number) => store.turns.byNumber(session.id, number),
  };
}
