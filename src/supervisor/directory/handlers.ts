/** Giving a session another directory. Its agent is started anew there, with the same conversation. */
import type { Handlers } from '../../api/server.ts';
import { Checkout } from '../../git/git.ts';
import { AGENT_WORK, busyWith, describeStillAtWork } from '../../model/busy.ts';
import { NO_CHECKPOINTS } from '../../model/checkpoints.ts';
import { isUnderWay } from '../../model/landing.ts';
import type { HeldConversation } from '../../model/past-turn.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { isLinked } from '../../model/session.ts';
import type { TurnRecord } from '../../model/turn-record.ts';
import { leaveConversation, moveOnto } from '../moves/conversation.ts';
import { resolveDirectory } from '../runtime/directories.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { checkOwned } from '../step/elsewhere.ts';
import { withdraw } from '../step/inbox.ts';
import type { Step } from '../step/step.ts';
import { isAboutTrust } from '../step/trust.ts';
import { recount } from '../work/changes.ts';
import { carryConversation } from './conversation.ts';
import { type Destination, destinationOf, renamed } from './destination.ts';
import { moveGrants } from './grants.ts';

export function createDirectoryHandlers(supervisor: Supervisor): Pick<Handlers, 'session/set-directory'> {
  return {
    'session/set-directory': async ({ session: id, cwd }, caller) => {
      const runner = supervisor.runner(id);
      const named = resolveDirectory(cwd, supervisor.environmentOf(caller));
      checkMovable(runner.record.session);
      await runner.until((record) => !busyWith(record, 'checkpoint'));
      const { session } = runner.record;
      const to = await destinationOf(session, new Checkout(named, runner.environment()));
      if (
        to.cwd === session.cwd &&
        to.repo === session.repo &&
        to.worktree?.source === session.worktree?.source
      )
        return {};
      await leaveConversation(runner);
      checkLetGo(runner.record.session);
      const fresh = await carryConversation(runner, to.cwd);
      checkLetGo(runner.record.session);
      // First, so that no crash leaves it in the new place without its denials.
      moveGrants(supervisor, session, to);
      supervisor.apply(id, caller, (step) => {
        move(step, to);
        if (fresh) startAfresh(step, fresh);
      });
      await recount(runner);
      return {};
    },
  };
}

function checkMovable(session: Session): void {
  checkOwned(session);
  if (
    isUnderWay(session.landing) ||
    busyWith({ session }, ...AGENT_WORK, 'goal', 'set-up', 'rewind', 'person-command', 'review')
  )
    throw new Problem('conflict', describeStillAtWork(session.name));
}

function checkLetGo(session: Session): void {
  checkMovable(session);
  if (isLinked(session.link))
    throw new Problem(
      'conflict',
      `${session.name} has started again meanwhile. Try again when it is at rest.`,
    );
}

function move(step: Step, { isSameFolder, ...place }: Destination): void {
  const { cwd: from, worktree, goal, failure, checkpoints, untold = [], agentSessionId } = step.session;
  const { cwd } = place;
  const seen = isSameFolder ? checkpoints?.seen : undefined;
  step.update({ ...place, checkpoints: { ...NO_CHECKPOINTS, seen } });
  if (failure) step.update({ failure: null, activity: 'Changed its directory' });
  // The new place has a question of its own, if any.
  for (const request of step.requests.filter(isAboutTrust)) withdraw(step, request);
  if (cwd === from) {
    step.notice('info', `Its repository is now ${place.repo}.`);
    return;
  }
  if (goal) {
    const pins = goal.pins.map((pin) => ({ ...pin, path: renamed(pin.path, from, cwd) }));
    step.update({ goal: { ...goal, pins } });
  }
  // So that they can still be rewound.
  if (isSameFolder) changeTurns(step, (turn) => (turn.cwd === from ? { ...turn, cwd } : turn));
  const item = step.around.newId();
  const left =
    worktree && !worktree.removed && !place.worktree
      ? ` What it committed stays on the branch ${worktree.branch}.`
      : '';
  step.notice('info', `It now works in ${cwd}, no longer in ${from}.${left}`, item);
  const report = `Your working directory is now ${cwd}, no longer ${from}. Work only in the new one.`;
  if (agentSessionId) step.update({ untold: [...untold, { item, isRunning: false, report }] });
}

function startAfresh(step: Step, conversation: HeldConversation): void {
  moveOnto(step, conversation);
  changeTurns(step, (turn) => ({ ...turn, point: null }));
  step.notice(
    'info',
    `${step.session.agent} cannot take its conversation there, so it is given a summary with the next message.`,
  );
}

function changeTurns(step: Step, change: (turn: TurnRecord) => TurnRecord): void {
  for (let number = 1; number <= step.turnCount; number += 1) {
    const turn = step.turnRecord(number);
    if (turn) step.putTurn(change(turn));
  }
}
