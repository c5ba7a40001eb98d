/** What the API's methods on sessions, their messages and their requests do. */

import type { Caller, Handlers } from '../../api/server.ts';
import { reviewDiff } from '../../git/review-diff.ts';
import { checkWithinParent } from '../../model/authority.ts';
import { checkInTime } from '../../model/decision.ts';
import { Problem } from '../../model/problem.ts';
import { checkNotRemoved } from '../../model/removed-worktree.ts';
import { describeReview } from '../../model/review.ts';
import { type Settings, withChanges } from '../../model/session.ts';
import { refuseWithoutSandbox } from '../../sandbox/probe.ts';
import { pick } from '../../system/environment.ts';
import { pauseGoal } from '../goals/policy/reducers.ts';
import { checkMcpServers } from '../mcp/check.ts';
import { checkEnforceable, refuseSandboxWithFullAccess } from '../profiles/enforceable.ts';
import { removeWithWorktree } from '../removal/remove-session.ts';
import { proofFor } from '../runtime/call-proof.ts';
import { completeDirectory, directoryFault } from '../runtime/directories.ts';
import { checkName } from '../runtime/names.ts';
import { resolveSettings } from '../runtime/new-session.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { stopBackground } from '../step/background.ts';
import { checkDriven, checkOwned } from '../step/elsewhere.ts';
import { decide, say } from '../step/inbox.ts';
import { changeSettings, resume } from '../step/link.ts';
import * as outbox from '../step/outbox.ts';
import { retry } from '../step/retry.ts';
import type { Reducer } from '../step/step.ts';
import { isAboutTrust } from '../step/trust.ts';
import { interrupt, queueCompaction } from '../step/turns.ts';
import { whyCutOff } from '../work/cut-off.ts';
import { setArchived } from './archive.ts';
import { clearContext } from './clear.ts';
import { completeFile } from './files.ts';
import { reclaim } from './retention.ts';
import { startSession } from './start.ts';
import { createStartHandlers, noteRepository } from './starting.ts';

const HISTORY_LENGTH = 200;

export function createSessionHandlers(supervisor: Supervisor) {
  const { store, catalog, attachments, clock, newId } = supervisor.options;

  const environmentOf = supervisor.environmentOf.bind(supervisor);
  const apply = supervisor.apply.bind(supervisor);

  /** By the session. Changes that the agent has yet to take stand or fall together. */
  const settingsOutcomes = new Map<string, Promise<void>>();

  async function settleSettings(runner: Runner, before: Settings): Promise<void> {
    await runner.effectsDone();
    const { id, link, failure } = runner.record.session;
    settingsOutcomes.delete(id);
    if (link !== 'closed' || !failure) return;
    runner.apply((step) => changeSettings(step, before));
    // The old settings may fail too, and the person's next change would be blamed for that.
    await runner.effectsDone();
    throw new Problem('failed', `${failure} The settings stay as they were.`);
  }

  function noLongerOpen(id: string): Problem {
    const entry = store.ledger.forRequest(id);
    if (!entry)
      return new Problem('not-found', `There is no request "${id}". \`reeve inbox\` lists the open ones.`);
    return new Problem('conflict', `That request was already ${entry.decision}, so nothing was done.`);
  }

  function resumeWithEnvironment(session: string, caller: Caller): object {
    const { environment, isResident } = caller;
    if (!environment || isResident)
      throw new Problem('usage', 'Variables do not travel between machines. Run this where the session is.');
    const reducer: Reducer = (step) => {
      step.update({ environment: { ...step.session.environment, ...pick(environment, ['PATH']) } });
      resume(step);
    };
    supervisor
      .runner(session)
      .apply(reducer, proofFor(caller, {}), supervisor.environments.given(environment));
    return {};
  }

  return {
    ...createStartHandlers(supervisor),
    'clock/read': () => ({ now: clock.now() }),
    'overview/read': () => supervisor.overview(),
    'transcript/page': ({ before, ...transcript }) => supervisor.transcripts.page(transcript, before),
    'item/read': ({ session, seq }) => supervisor.transcripts.whole(session, seq),
    'item/search': (search) => store.items.search(search),

    'usage/read': ({ session }) => ({
      days: store.spending.days(),
      turns: session === undefined ? [] : store.spending.turnsOf(session),
    }),

    'agent/list': ({ only }, caller) => catalog.inspect(environmentOf(caller), only),
    'mcp/check': ({ cwd }, caller) => checkMcpServers(supervisor.options, environmentOf(caller), cwd),
    'session/commands': ({ session }) => supervisor.runner(session).commands(),
    'session/mcp': ({ session }) => supervisor.runner(session).mcpStatus(),
    'directory/complete': ({ typed, base }, caller) => completeDirectory(typed, base, environmentOf(caller)),
    'file/complete': ({ session, typed }, caller) =>
      completeFile(supervisor.runner(session).record.session.cwd, typed, environmentOf(caller)),

    'session/create': async (params, caller) => {
      const id = newId();
      await startSession(supervisor, id, params, environmentOf(caller), proofFor(caller, { id }));
      const { remembers, agent, worktree, settings = {} } = params;
      const choices = remembers ? { agent, worktree, settings } : undefined;
      noteRepository(supervisor, supervisor.runner(id).record.session, choices);
      return { id };
    },
    'session/rename': ({ session, name }, caller) =>
      apply(session, caller, (step) => step.update({ name: checkName(name, supervisor.names(session)) })),
    'session/set': async ({ session, settings: changes }, caller) => {
      const runner = supervisor.runner(session);
      checkOwned(runner.record.session);
      const choice = catalog.choiceOf(runner.record.session);
      // During a turn the agent is not asked until its end, when a refusal would fail the session.
      if (changes.sandbox && choice.agent.capabilities.optionalSandbox)
        await refuseWithoutSandbox(runner.environment(runner.variablesAfter(caller)));
      const before = runner.record.session.settings;
      const settings = withChanges(before, resolveSettings(changes, environmentOf(caller)));
      catalog.checkBrowser(changes.browser && settings.browser);
      refuseSandboxWithFullAccess(changes, { ...choice.defaults, ...before });
      checkEnforceable(choice, settings);
      checkWithinParent(
        runner.record.session,
        settings,
        supervisor.services.live(runner.record.session.parent ?? '')?.record.session,
      );
      // The call counts as done only once the agent has taken the settings.
      apply(session, { ...caller, callId: undefined }, (step) => changeSettings(step, settings));
      const outcome = settingsOutcomes.get(session) ?? settleSettings(runner, before);
      settingsOutcomes.set(session, outcome);
      await outcome;
      return apply(session, caller, () => {});
    },
    'session/review': async ({ session, target }, caller) => {
      const runner = supervisor.runner(session);
      const { agent, capabilities } = runner.record.session;
      if (capabilities.enforcement === 'none') {
        throw new Problem(
          'usage',
          `Reeve cannot make ${agent} read-only. Ask for a review in a message instead.`,
        );
      }
      checkNotRemoved(runner.record.session);
      const fault = directoryFault(runner.record.session) ?? whyCutOff(runner.record.session);
      if (fault) throw new Problem('not-found', fault);
      await reviewDiff(runner.checkout(), target);
      const review = {
        id: newId(),
        text: describeReview(target),
        mode: 'follow-up',
        review: target,
      } as const;
      apply(session, caller, (step) => outbox.queueMessage(step, review), { id: review.id });
      return { id: review.id };
    },
    'session/mark-read': ({ session }, caller) =>
      apply(session, caller, (step) => step.update({ unread: false })),
    'session/pin': ({ session, pinned }, caller) => apply(session, caller, (step) => step.update({ pinned })),
    'session/archive': ({ session, archived }, caller) =>
      apply(session, caller, (step) => setArchived(step, archived)),
    'session/interrupt': ({ session }, caller) =>
      apply(session, caller, (step) => {
        checkDriven(step.session);
        interrupt(step);
        pauseGoal(step, 'You interrupted it.');
      }),
    'session/stop-background': async ({ session, task }, caller) => {
      apply(session, caller, (step) => stopBackground(step, task));
      await supervisor.runner(session).effectsDone();
      return {};
    },
    'session/retry': ({ session }, caller) => apply(session, caller, retry),
    'session/compact': ({ session }, caller) => apply(session, caller, queueCompaction),
    'session/clear': ({ session }, caller) => clearContext(supervisor, session, caller),
    'session/resume': ({ session, replaceEnvironment }, caller) =>
      replaceEnvironment ? resumeWithEnvironment(session, caller) : apply(session, caller, resume),
    'session/stop': async ({ session }, caller) => {
      await supervisor.stop(session, proofFor(caller, {}));
      return {};
    },
    'session/remove': async ({ session, discard }, caller) => {
      // One that was imported or run is not among the recent ones yet.
      if (supervisor.runners.setAside([session]).length === 0)
        noteRepository(supervisor, supervisor.runner(session).record.session);
      return {
        worktree: await removeWithWorktree(supervisor, session, { proof: proofFor(caller, {}), discard }),
      };
    },

    'message/send': ({ session, text, images, effort, ...given }, caller) => {
      const id = newId();
      const mode = effort ? 'follow-up' : given.mode;
      apply(
        session,
        caller,
        (step) => say(step, { id, text, mode, effort, images: attachments.save(session, images) }),
        { id },
      );
      return { id };
    },
    'message/edit': ({ session, message, text }, caller) =>
      apply(session, caller, (step) => outbox.editMessage(step, message, text)),
    'message/move': ({ session, message, direction }, caller) =>
      apply(session, caller, (step) => outbox.moveMessage(step, message, direction)),
    'message/remove': ({ session, message }, caller) =>
      apply(session, caller, (step) => outbox.removeMessage(step, message)),
    'message/promote': ({ session, message }, caller) =>
      apply(session, caller, (step) => outbox.promoteMessage(step, message)),
    'message/release': ({ session, message }, caller) =>
      apply(session, caller, (step) => outbox.releaseMessage(step, message)),
    'message/list': ({ session }) => store.records.messagesOf(session),
    'message/history': () => [
      ...new Set(
        store.records
          .latestMessages(HISTORY_LENGTH)
          .filter(({ from }) => !from)
          .map(({ text }) => text),
      ),
    ],

    'request/decide': ({ request: id, decision, digest, notAfter }, caller) => {
      checkInTime(notAfter, clock.now());
      const open = supervisor.inbox();
      const request = open.find((candidate) => candidate.id === id);
      if (!request) throw noLongerOpen(id);
      apply(request.session, caller, (step) => decide(step, request, decision, digest));
      // Trust is a matter of the repository, so one answer serves every session that waits in it.
      for (const twin of open.filter(
        (other) => other !== request && isAboutTrust(other) && other.key === request.key,
      )) {
        supervisor.runner(twin.session).apply((step) => decide(step, twin, decision));
      }
      return {};
    },

    'ledger/list': (filter) => store.ledger.list(filter),

    'store/check': async () => ({
      unreadable: [
        ...supervisor.runners.setAside().map(({ reason }) => ({ text: reason, holdsUp: true })),
        ...(await store.findUnreadableRows(clock.now())),
      ],
    }),
    'store/reclaim': (params) => reclaim(supervisor, params),

    'draft/save': ({ key, text, replaces }) => {
      const stored = store.drafts.read(key);
      if (stored === text) return {};
      if (replaces !== undefined && replaces !== stored) return { kept: stored };
      store.transaction('crash', () => store.drafts.save(key, text));
      supervisor.options.subscribers.draftsChanged();
      return {};
    },
    'draft/list': () => store.drafts.all(),
  } satisfies Partial<Handlers>;
}
