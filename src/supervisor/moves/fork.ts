/** A new session from another, as that is now or as it was before a turn. The original does not change. */

import type { Params, Result } from '../../api/methods.ts';
import type { Caller } from '../../api/server.ts';
import { plural } from '../../model/format.ts';
import type { ItemContent } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import type { HeldConversation } from '../../model/past-turn.ts';
import { Problem } from '../../model/problem.ts';
import { repoOf } from '../../model/repository.ts';
import type { Session, Settings } from '../../model/session.ts';
import { draftFrom, type TurnRecord } from '../../model/turn-record.ts';
import type { Store } from '../../store/store.ts';
import { type Environment, pick } from '../../system/environment.ts';
import type { Choice } from '../profiles/choice.ts';
import { proofFor } from '../runtime/call-proof.ts';
import { freeName } from '../runtime/names.ts';
import { standingSpan } from '../runtime/remembered.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { settingsHandedOn } from '../sessions/handed-on.ts';
import { conversationOf, holdConversation } from '../step/conversation.ts';
import { addHistory } from '../step/elsewhere.ts';
import { conversationAt } from './conversation.ts';
import { type Fork, notesForPerson, wordsForAgent } from './fork-words.ts';
import { inOwnWorktree, type Place } from './fork-worktree.ts';
import { checkAtRest, storedOf } from './stored.ts';

type Wishes = Params<'session/fork'>;

export async function forkSession(
  supervisor: Supervisor,
  wishes: Wishes,
  caller: Caller,
): Promise<Result<'session/fork'>> {
  const { store, catalog, newId, subscribers, worktrees } = supervisor.options;
  const runner = supervisor.runner(wishes.session);
  const turn = wishes.at === undefined ? undefined : turnAt(store, runner.record.session, wishes.at);
  if (!turn) checkAtRest(runner.record.session);
  supervisor.apply(wishes.session, { ...caller, callId: undefined }, () => {});
  const { session } = runner.record;
  // There is no directory left to share.
  const isRemoved = Boolean(session.worktree?.removed);
  const client = supervisor.environmentOf(caller);
  const named = wishes.agent === undefined ? undefined : catalog.choose(wishes.agent, client);
  const other = named && !isChoiceOf(session, named) ? named : undefined;
  const mayCopy = !other && canCopy(runner, wishes, turn);

  const id = newId();
  const params = {
    agent: other ? wishes.agent : (session.profile ?? session.agent),
    cwd: isRemoved ? repoOf(session) : session.cwd,
    name: wishes.name ?? freeName(`${session.name}-fork`, supervisor.names()),
    settings: other ? await settingsFor(runner, other, client) : ownSettings(runner),
  };
  // All that can be refused is refused before anything is made.
  supervisor.draft(id, params, client);

  async function create(place?: Place): Promise<Result<'session/fork'>> {
    const copying = mayCopy ? copyConversation({ original: runner, turn, place }) : null;
    // Not every agent can copy one whose directory is gone, and a summary will do.
    const copy = await (isRemoved ? copying?.catch(() => null) : copying);
    const isCopied = Boolean(copy);
    const fork: Fork = { original: runner, turn, place, isCopied };
    const conversation = copy ?? { agentSessionId: null };
    // The original may be a fork itself, whose agent had not been told by then.
    const earlier = (turn ? turn.point : conversationOf(runner.record.session))?.briefing;
    const briefing = [isCopied && earlier, await wordsForAgent(fork)].filter(Boolean).join('\n\n');
    const notes = notesForPerson(fork);
    const result = { id, draft: (turn && draftFrom(turn)) || undefined, notes };
    const { environment, repo, worktree, work, untold = [] } = runner.record.session;
    supervisor.create(id, { ...params, cwd: place?.cwd ?? session.cwd }, client, {
      proof: proofFor(caller, result),
      original: session.id,
      variables: other ? supervisor.environments.handedOn(runner.variables, client, other) : runner.variables,
      begin(step) {
        step.update({
          environment: other ? { ...step.session.environment, ...pick(environment, ['PATH']) } : environment,
          repo,
          ...(place ? { worktree: place.worktree } : { worktree, work }),
          untold: turn ? [] : untold.map(({ item, report }) => ({ item, report, isRunning: false })),
          activity: `Forked from ${session.name}`,
        });
        holdConversation(step, { ...conversation, briefing });
        addHistory(step, itemsToCopy(store, session, turn));
        const where = place ? [] : ['Both work in the same directory.'];
        const heading = `Forked from ${session.name}${turn ? `, before turn ${turn.number}` : ''}.`;
        step.notice('info', [heading, ...where, ...notes].join(' '));
      },
    });
    return result;
  }

  const result = await (wishes.worktree || isRemoved
    ? inOwnWorktree(runner, { name: params.name, turn, parent: worktrees }, create)
    : create());
  const { draft } = result;
  if (draft) {
    store.transaction('crash', () => store.drafts.save(id, draft));
    subscribers.draftsChanged();
  }
  return result;
}

function turnAt(store: Store, { id, name }: Session, number: number): TurnRecord {
  const turn = store.turns.byNumber(id, number);
  if (turn) return turn;
  const count = plural(store.turns.count(id), 'turn');
  throw new Problem('not-found', `${name} has no turn ${number}, only ${count}. \`reeve turns\` lists them.`);
}

function isChoiceOf({ agent, profile }: Session, choice: Choice): boolean {
  return choice.agent.name === agent && choice.profileName === profile;
}

/** A fork with no further wish is a copy, or is refused. */
function canCopy(
  { record: { session }, services }: Runner,
  { worktree, agent }: Wishes,
  turn?: TurnRecord,
): boolean {
  if (turn) return turn.point !== null;
  if (!worktree && agent === undefined) return true;
  return Boolean(session.agentSessionId && services.catalog.choiceOf(session).agent.history);
}

async function copyConversation({
  original,
  turn,
  place,
}: Omit<Fork, 'isCopied'>): Promise<HeldConversation> {
  if (turn?.point) return conversationAt(original, turn.point, place?.cwd);
  const { history, stored } = storedOf(original);
  const agentSessionId = await history.fork(stored, undefined, place?.cwd);
  return { ...conversationOf(original.record.session), agentSessionId };
}

/** An agent without a store may name a model that it does not take as a setting. */
function ownSettings({ record, services }: Runner): Settings {
  const { settings, mode } = record.session;
  if (!services.catalog.choiceOf(record.session).agent.history) return settings;
  return { ...settings, ...(mode && { model: mode.model, effort: mode.effort ?? undefined }) };
}

async function settingsFor(original: Runner, other: Choice, client: Environment): Promise<Settings> {
  const { mode, settings } = original.record.session;
  const planning: Settings = other.agent.capabilities.plan
    ? { plan: true }
    : { access: 'read-only', addDirs: [] };
  const handedOn = {
    ...(await settingsHandedOn(original, other)),
    ...((settings.plan || mode?.plan) && planning),
  };
  return original.services.catalog.startingSettings(other, handedOn, false, client);
}

function itemsToCopy(store: Store, original: Session, before?: TurnRecord): ItemContent[] {
  return store.items
    .latest(original.id, LIMITS.importedItems, standingSpan(store, original, before))
    .map(({ session, seq, at, turn, ...item }) => ({
      ...item,
      status: item.status === 'running' ? 'interrupted' : item.status,
    }));
}
