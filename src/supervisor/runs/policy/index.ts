/** Moves a run on, by how its session stands. What it decides is saved with the step that acts on it. */
import { isFinished } from '../../../model/goal.ts';
import { waitsForPerson } from '../../../model/message.ts';
import type { SessionRecord } from '../../../model/overview.ts';
import type { Request } from '../../../model/request.ts';
import type { Run, RunOutcome, Stage } from '../../../model/run.ts';
import type { EndedTurn } from '../../../model/turn.ts';
import { resumeGoal } from '../../goals/policy/reducers.ts';
import { PICK_UNDER_WAY } from '../../grants/policy/index.ts';
import { letGo, stop } from '../../step/link.ts';
import { queueMessage } from '../../step/outbox.ts';
import type { Step } from '../../step/step.ts';
import { interrupt } from '../../step/turns.ts';
import type { AnswerReader } from '../schema/answer.ts';
import { strictForm } from '../schema/strict-form.ts';
import { correction, textOf } from './stages.ts';

export interface RunFacts {
  /** All that have ended in its session. */
  turns: EndedTurn[];
  read: AnswerReader | undefined;
}

export function currentStage({ stages }: Run): Stage | undefined {
  return stages.find(({ finished }) => !finished);
}

export function pursueRun(step: Step, run: Run, facts: RunFacts): void {
  const stage = currentStage(run);
  const request = step.requests.find((open) => !isBeingPicked(open));
  const isAtRest = hasComeToRest(step.record);
  const { link, failure, turn, worktree } = step.session;
  if (link === 'stopped') {
    endRun(step, run, { state: 'interrupted', reason: 'Its session was stopped.' });
  } else if (failure && (turn || worktree?.setup === 'due')) {
    // An unconfirmed stop or a failed set-up: it would never come to rest.
    endRun(step, run, { state: 'failed', reason: failure });
  } else if (request?.kind === 'plan' && stage?.kind === 'plan') {
    takePlan(step, run, stage, request);
  } else if (request && !run.wait) {
    endRun(step, run, { state: 'needs-you', reason: `The agent ${request.summary}`, request });
  } else if (!stage) {
    answer(step, run, facts);
  } else if (isAtRest && step.outbox.some(({ delivery }) => delivery === 'uncertain')) {
    const next = `\`reeve queue ls ${run.session}\` shows it: send it again or remove it.`;
    needPerson(step, run, `A message may or may not have reached the agent. ${next}`);
  } else if (isAtRest && stage.begun) {
    const turns = facts.turns.slice(stage.begun.afterTurns).filter(({ purpose }) => purpose === 'work');
    const finished = (stage.kind === 'goal' ? judgeGoal : judgeTurns)(step, run, stage, turns);
    if (finished) pursueRun(step, save(step, run, stage, finished), facts);
  } else if (isAtRest && step.around.now < run.deadline) {
    begin(step, run, stage, facts);
  }
  const now = step.run ?? run;
  if (!now.ending && step.around.now >= run.deadline)
    endRun(step, now, { state: 'timed-out', reason: 'Its time limit was reached.' });
}

/** Nothing goes on in the session afterwards, and nothing of it stays in the inbox. */
export function endRun(step: Step, run: Run, ending: RunOutcome): void {
  step.run = { ...run, ending };
  const { state, reason } = ending;
  if (state === 'done') step.notice('info', `Run ${run.id} is done.`);
  else step.notice('warning', `Run ${run.id} ended. ${reason}`);
  const { goal, turn } = step.session;
  const isOver = (state === 'done' || state === 'failed') && !turn && (!goal || isFinished(goal));
  if (!isOver) stop(step);
  else letGo(step);
  if (isOver && state === 'failed') step.update({ failure: reason });
}

/** For an attempt after the first. What was finished stays so, and what may have arrived is not sent again. */
export function resumeRun(step: Step, run: Run, { turns }: Pick<RunFacts, 'turns'>): void {
  const { link, goal, turn } = step.session;
  const stage = currentStage(run);
  step.run = run;
  step.update({ failure: null, link: link === 'stopped' ? 'closed' : link });
  step.notice('info', `Run ${run.id} goes on.`);
  if (!stage?.begun) return;
  if (stage.kind === 'goal') {
    if (goal && !isFinished(goal)) resumeGoal(step);
    return;
  }
  const { id } = stage.begun;
  const message = step.outbox.find((waiting) => waiting.id === id);
  const own = turns.findLast((ended) => ended.message === id);
  if (message?.delivery === 'held' || message?.delivery === 'failed') {
    step.removeMessage(message);
    save(step, run, stage, { begun: null });
  } else if (!message && turn?.message !== id) {
    const isOver = own && (own.status === 'completed' || stage.answer !== null);
    save(step, run, stage, isOver ? finishedBy(step, stage, [own]) : { begun: null, wasCut: true });
  }
}

function begin(step: Step, run: Run, stage: Stage, { turns }: RunFacts): void {
  const { settings, capabilities } = step.session;
  const { kind, structured } = stage;
  const id = kind === 'goal' ? null : step.around.newId();
  step.update({ settings: { ...settings, plan: kind === 'plan' } });
  save(step, run, stage, { begun: { id, afterTurns: turns.length } });
  if (id === null) {
    step.notice('info', `Run ${run.id} sets its goal.`);
    return;
  }
  queueMessage(step, {
    id,
    text: textOf(stage, run.schema),
    images: stage.images,
    mode: 'follow-up',
    from: 'run',
    readOnly: (kind === 'answer' || kind === 'correction') && capabilities.enforcement !== 'none',
    // The empty schema holds the agent to nothing, but has the answer watched as a structured one.
    schema: structured && run.schema ? (strictForm(run.schema)?.schema ?? {}) : undefined,
  });
}

/** Nobody is there to approve it, so the turn ends with it. */
function takePlan(step: Step, run: Run, stage: Stage, request: Request & { kind: 'plan' }): void {
  save(step, run, stage, { answer: request.plan });
  step.closeRequest({ request, decision: 'answered', by: 'mode', reply: null });
  if (request.blocking) interrupt(step);
}

function judgeTurns(step: Step, run: Run, stage: Stage, turns: EndedTurn[]): Partial<Stage> | undefined {
  const last = turns.at(-1);
  const unsent = step.outbox.find((message) => message.id === stage.begun?.id && waitsForPerson(message));
  if (!unsent && (last?.status === 'completed' || stage.answer !== null))
    return finishedBy(step, stage, turns);
  const failure =
    step.session.failure ??
    (unsent?.delivery === 'failed' ? unsent.note : null) ??
    (last?.cause ? 'The agent was lost during its turn.' : null);
  if (failure) endRun(step, run, { state: 'failed', reason: failure });
  else if (!run.wait) endRun(step, run, { state: 'interrupted', reason: 'Its turn was interrupted.' });
  return undefined;
}

function judgeGoal(step: Step, run: Run, stage: Stage, turns: EndedTurn[]): Partial<Stage> | undefined {
  const { goal } = step.session;
  if (goal?.state === 'verified' || goal?.state === 'reported-done') return finishedBy(step, stage, turns);
  if (goal === null) endRun(step, run, { state: 'failed', reason: 'Its goal was cleared.' });
  else if (goal?.state === 'exhausted')
    endRun(step, run, { state: 'failed', reason: `Its goal is exhausted. ${goal.reason}` });
  else if (goal && goal.state !== 'active') needPerson(step, run, `Its goal has stopped. ${goal.reason}`);
  return undefined;
}

function finishedBy(step: Step, stage: Stage, turns: EndedTurn[]): Partial<Stage> {
  const last = turns.at(-1);
  const answer = stage.answer ?? (last && step.answerOf(last)) ?? null;
  return { finished: true, answer, usedTool: turns.some(({ usedTool }) => usedTool) };
}

function answer(step: Step, run: Run, facts: RunFacts): void {
  const last = run.stages.at(-1);
  const given = last?.answer ?? null;
  const isCorrection = last?.kind === 'correction';
  const reading =
    isCorrection && last.usedTool ? { fault: 'the correction used a tool' } : facts.read?.(given);
  if (!reading || 'json' in reading) {
    endRun(step, run, { state: 'done', reason: null, answer: reading?.json ?? given ?? undefined });
  } else if (isCorrection) {
    const reason = `There is no valid answer after one correction: ${reading.fault}.`;
    endRun(step, run, { state: 'failed', reason });
  } else {
    step.run = { ...run, stages: [...run.stages, correction(reading.fault)] };
    pursueRun(step, step.run, facts);
  }
}

function needPerson(step: Step, run: Run, reason: string): void {
  if (!run.wait) endRun(step, run, { state: 'needs-you', reason });
}

function save(step: Step, run: Run, stage: Stage, fields: Partial<Stage>): Run {
  step.run = { ...run, stages: run.stages.map((each) => (each === stage ? { ...stage, ...fields } : each)) };
  return step.run;
}

/** A grant is having a model pick its answer. */
function isBeingPicked({ whyAsked }: Request): boolean {
  return whyAsked?.text === PICK_UNDER_WAY;
}

/** A watchdog may go on after a turn has ended, so the end of a turn is not enough. */
function hasComeToRest({ session, outbox, requests }: SessionRecord): boolean {
  const { turn, link, workingSubagents, compactQueued, watch, worktree } = session;
  const isSending = outbox.some(({ delivery }) => delivery === 'queued' || delivery === 'sent');
  const isStarting = link === 'opening' || worktree?.setup === 'due';
  const isBusy = turn !== null || isStarting || workingSubagents > 0 || compactQueued;
  return !isBusy && !isSending && requests.length === 0 && !watch?.limit?.resumes;
}
