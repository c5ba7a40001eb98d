/** Moves a run on, by how its session stands. What it decides is saved with the step that acts on it. */

import { AGENT_WORK, busyWith, MESSAGES_UNDER_WAY } from '../../../model/busy.ts';
import { type Goal, isFinished } from '../../../model/goal.ts';
import { waitsForPerson } from '../../../model/message.ts';
import { describeError } from '../../../model/problem.ts';
import type { Request } from '../../../model/request.ts';
import { type Run, type RunOutcome, type Stage, titleOfRun } from '../../../model/run.ts';
import type { EndedTurn } from '../../../model/turn.ts';
import { resumeGoal } from '../../goals/policy/reducers.ts';
import { letGo, stop } from '../../step/link.ts';
import { queueMessage } from '../../step/outbox.ts';
import type { Policy, Step } from '../../step/step.ts';
import { interrupt } from '../../step/turns.ts';
import type { ParsedAnswer } from '../schema/answer.ts';
import { strictForm } from '../schema/strict-form.ts';
import { checkPinnedSettings } from './pinned-settings.ts';
import { goOnWithoutSchema } from './refused-schema.ts';
import { correction, textOf } from './stages.ts';

export const runPolicy: Policy = {
  hear(step, event) {
    if (event.type === 'run-abandoned') endRun(step, { state: 'interrupted', reason: event.reason });
  },
  decide(step) {
    moveOn(step);
    if (step.around.now >= (step.record.run?.deadline ?? Infinity))
      endRun(step, { state: 'timed-out', reason: 'Its time limit was reached.' });
  },
  endTurn: goOnWithoutSchema,
  afterAdvance: moveOn,
  holdsOutbox: ({ record: { run } }) => Boolean(run?.ending),
  holdsTurn(step) {
    const { run } = step.record;
    const reason = run && checkPinnedSettings(step, run);
    if (reason) endRun(step, { state: 'needs-you', reason });
    return Boolean(reason);
  },
};

export function currentStage({ stages }: Run): Stage | undefined {
  return stages.find(({ finished }) => !finished);
}

export function updateRun(step: Step, fields: Partial<Run>): void {
  if (step.record.run) step.putRun({ ...step.record.run, ...fields });
}

/** The first outcome stands. */
export function endRun(step: Step, ending: RunOutcome): void {
  const { run } = step.record;
  if (!run || run.ending) return;
  updateRun(step, { ending });
  if (ending.state === 'done') step.notice('info', `${titleOfRun(run.id, step.session)} is done.`);
  else step.notice('warning', `${titleOfRun(run.id, step.session)} ended. ${ending.reason}`);
}

/** After its end nothing goes on in the session, nothing of it stays in the inbox, and its grants end. */
export function windDown(step: Step, { grants }: Run, { state, reason }: RunOutcome): void {
  const { goal, turn, link } = step.session;
  step.revokeGrants(({ id }) => grants.some(({ grant }) => grant.id === id), {
    why: 'its run ended',
    withRun: true,
  });
  if (link === 'stopped') return;
  const isOver = (state === 'done' || state === 'failed') && !turn && (!goal || isFinished(goal));
  if (!isOver) stop(step);
  else letGo(step);
  if (isOver && state === 'failed') step.update({ failure: reason });
}

function moveOn(step: Step): void {
  const { run } = step.record;
  if (!run || run.ending || step.session.pausedWork?.goesOn) return;
  const stage = currentStage(run);
  const request = step.requests.find(({ whyAsked }) => whyAsked?.pick !== 'under-way');
  const { link, failure, turn, worktree } = step.session;
  if (link === 'stopped') {
    endRun(step, { state: 'interrupted', reason: 'Its session was stopped.' });
  } else if (failure && (turn || worktree?.setup === 'due')) {
    // An unconfirmed stop or a failed set-up: it would never come to rest.
    endRun(step, { state: 'failed', reason: failure });
  } else if (request?.kind === 'plan' && stage?.kind === 'plan') {
    takePlan(step, run, stage, request);
  } else if (request && !run.wait) {
    endRun(step, { state: 'needs-you', reason: `The agent ${request.summary}`, request });
  } else if (!stage) {
    // With a schema, a job reads the answer.
    if (!run.schema)
      endRun(step, { state: 'done', reason: null, answer: run.stages.at(-1)?.answer ?? undefined });
  } else if (run.isPrepared && hasComeToRest(step)) {
    moveOnAtRest(step, run, stage);
  }
}

/** A watchdog may go on after a turn has ended, so the end of a turn is not enough. */
function hasComeToRest(step: Step): boolean {
  return !busyWith(
    step,
    ...AGENT_WORK,
    ...MESSAGES_UNDER_WAY,
    'checkpoint',
    'opening',
    'set-up',
    'queued-compaction',
    'request',
    'limit-reset',
    'children',
  );
}

function moveOnAtRest(step: Step, run: Run, stage: Stage): void {
  const turns = [...step.around.endedTurns(), ...(step.ended ? [step.ended] : [])];
  if (step.outbox.some(({ delivery }) => delivery === 'uncertain')) {
    const next = `\`reeve queue ls ${run.session}\` shows it: send it again or remove it.`;
    needPerson(step, run, `A message may or may not have reached the agent. ${next}`);
  } else if (stage.begun) {
    const own = turns.slice(stage.begun.afterTurns).filter(({ purpose }) => purpose === 'work');
    const hasSucceeded = stage.kind === 'goal' ? judgeGoal(step, run) : judgeTurns(step, run, stage, own);
    if (!hasSucceeded) return;
    save(step, run, stage, finishedBy(step, stage, own));
    moveOn(step);
  } else if (step.around.now < run.deadline) {
    try {
      begin(step, run, stage, turns.length);
    } catch (error) {
      // The step is about something else, which must still go on record.
      endRun(step, { state: 'failed', reason: describeError(error) });
    }
    moveOn(step);
  }
}

/** For an attempt after the first. What was finished stays so, and what may have arrived is not sent again. */
export function resumeRun(step: Step, run: Run): void {
  const { link, goal, turn } = step.session;
  const stage = currentStage(run);
  step.putRun(run);
  step.update({ failure: null, link: link === 'stopped' ? 'closed' : link });
  step.notice('info', `${titleOfRun(run.id, step.session)} goes on.`);
  if (!stage?.begun) return;
  if (stage.kind === 'goal') {
    if (goal && goal.id === run.goalId && !isFinished(goal)) resumeGoal(step);
    return;
  }
  const { id } = stage.begun;
  const message = step.outbox.find((waiting) => waiting.id === id);
  const own = step.around.endedTurns().findLast((ended) => ended.message === id);
  if (message?.delivery === 'held' || message?.delivery === 'failed') {
    step.removeMessage(message);
    save(step, run, stage, { begun: null });
  } else if (!message && turn?.message !== id) {
    const isOver = own && (own.status === 'completed' || stage.answer !== null);
    // Its children's results belong to the stage, which is judged when they are in.
    if (isOver && step.session.children) return;
    save(step, run, stage, isOver ? finishedBy(step, stage, [own]) : { begun: null, wasCut: true });
  }
}

function begin(step: Step, run: Run, stage: Stage, afterTurns: number): void {
  const { settings, capabilities } = step.session;
  const { kind, structured } = stage;
  const id = kind === 'goal' ? null : step.around.newId();
  if (id === null) {
    step.notice('info', `${titleOfRun(run.id, step.session)} sets its goal.`);
  } else {
    const strict = run.schema && !run.isSchemaRefused ? strictForm(run.schema) : undefined;
    queueMessage(step, {
      id,
      text: textOf(stage, run.schema),
      images: stage.images,
      effort: stage.effort,
      mode: 'follow-up',
      from: 'run',
      readOnly: (kind === 'answer' || kind === 'correction') && capabilities.enforcement !== 'none',
      // The empty schema holds the agent to nothing, but has the answer measured as a structured one.
      schema: structured && run.schema ? (strict?.schema ?? {}) : undefined,
    });
  }
  step.update({ settings: { ...settings, plan: kind === 'plan' } });
  save(step, run, stage, { begun: { id, afterTurns } });
}

/** Nobody is there to approve it, so the turn ends with it. */
function takePlan(step: Step, run: Run, stage: Stage, request: Request & { kind: 'plan' }): void {
  save(step, run, stage, { answer: request.plan });
  step.closeRequest({ request, decision: 'answered', by: 'mode', reply: null });
  if (request.blocking) interrupt(step);
  moveOn(step);
}

function judgeTurns(step: Step, run: Run, stage: Stage, turns: EndedTurn[]): boolean {
  const last = turns.at(-1);
  const unsent = step.outbox.find((message) => message.id === stage.begun?.id && waitsForPerson(message));
  if (!unsent && (last?.status === 'completed' || stage.answer !== null)) return true;
  const failure =
    step.session.failure ??
    (unsent?.delivery === 'failed' ? unsent.note : null) ??
    (last?.cause ? 'The agent was lost during its turn.' : null);
  if (failure) endRun(step, { state: 'failed', reason: failure });
  else if (!run.wait) endRun(step, { state: 'interrupted', reason: 'Its turn was interrupted.' });
  return false;
}

function judgeGoal(step: Step, run: Run): boolean {
  const { goal: present } = step.session;
  if (run.goalId === undefined) {
    // Its own is set once the session has no other under way.
    if (present && !isFinished(present) && present.state !== 'active')
      needPerson(
        step,
        run,
        `Its goal waits for another in its session, which has stopped. ${present.reason}`,
      );
    return false;
  }
  const goal = ownGoal(run, present, () => [...step.around.archivedGoals(), ...step.archivedGoals]);
  if (goal?.state === 'verified' || goal?.state === 'reported-done') return true;
  if (!goal || goal.state === 'cleared') endRun(step, { state: 'failed', reason: 'Its goal was cleared.' });
  else if (goal.state === 'exhausted')
    endRun(step, { state: 'failed', reason: `Its goal is exhausted. ${goal.reason}` });
  else if (goal.state !== 'active') needPerson(step, run, `Its goal has stopped. ${goal.reason}`);
  return false;
}

export function ownGoal(
  { goalId }: Run,
  present: Goal | null | undefined,
  archived: () => Goal[],
): Goal | undefined {
  return present && present.id === goalId ? present : archived().find(({ id }) => id === goalId);
}

function finishedBy(step: Step, stage: Stage, turns: EndedTurn[]): Partial<Stage> {
  const last = turns.at(-1);
  const answer = stage.answer ?? (last && step.answerOf(last)) ?? null;
  return { finished: true, answer, usedTool: turns.some(({ usedTool }) => usedTool) };
}

/** The last stage's answer has been held against the schema. It gets one correction. */
export function answerRead(step: Step, { stages }: Run, read: ParsedAnswer): void {
  const last = stages.at(-1);
  const isCorrection = last?.kind === 'correction';
  const reading = isCorrection && last.usedTool ? { fault: 'the correction used a tool' } : read;
  if ('json' in reading) endRun(step, { state: 'done', reason: null, answer: reading.json });
  else if (!isCorrection) updateRun(step, { stages: [...stages, correction(reading.fault)] });
  else
    endRun(step, {
      state: 'failed',
      reason: `There is no valid answer after one correction: ${reading.fault}.`,
    });
}

function needPerson(step: Step, run: Run, reason: string): void {
  if (!run.wait) endRun(step, { state: 'needs-you', reason });
}

function save(step: Step, run: Run, stage: Stage, fields: Partial<Stage>): void {
  updateRun(step, { stages: run.stages.map((each) => (each === stage ? { ...stage, ...fields } : each)) });
}
