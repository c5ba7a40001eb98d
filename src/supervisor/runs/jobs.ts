import { busyWith } from '../../model/busy.ts';
import { checksOf, isFinished } from '../../model/goal.ts';
import { describeError } from '../../model/problem.ts';
import { checkCommands } from '../goals/commands.ts';
import { setGoal } from '../goals/policy/reducers.ts';
import { setGoalFrom } from '../goals/set.ts';
import { alarm, defineJob } from '../runtime/job.ts';
import { changedPin } from '../runtime/pins.ts';
import type { Step } from '../step/step.ts';
import { answerRead, currentStage, endRun, updateRun, windDown } from './policy/index.ts';
import { receiptOf } from './receipt.ts';

/** Any fault ends the run, so that no client waits for ever. */
function failed(step: Step, error: unknown): void {
  endRun(step, { state: 'failed', reason: describeError(error) });
}

export const runDeadline = defineJob('run-deadline', ({ run }) => run && !run.ending && alarm(run.deadline));

export const runPreparation = defineJob('run-preparation', ({ run, session }) => {
  if (!run || run.ending || run.isPrepared) return false;
  const setup = session.worktree?.setup;
  return {
    key: setup,
    async start(job) {
      const { live } = job;
      live.services.grants.reinstate(run.grants.filter(({ inTask }) => inTask).map(({ grant }) => grant));
      if (setup === 'due') return;
      // In a worktree, the programs of the goal's checks can be looked for only once it is set up.
      if (setup && run.goal && !run.stages[0]?.begun) {
        await checkCommands(checksOf(run.goal), session, live.environment()).catch((error) => {
          throw new Error(`goal: ${describeError(error)}`);
        });
      }
      job.apply((step) => updateRun(step, { isPrepared: true }));
    },
    failed,
  };
});

export const runGoal = defineJob('run-goal', ({ run, session: { goal: other } }) => {
  const stage = run && currentStage(run);
  const isDue = stage?.kind === 'goal' && stage.begun && (!other || isFinished(other));
  if (!isDue || !run?.goal || run.goalId || run.ending) return false;
  const draft = { ...run.goal, follows: other?.id };
  return {
    key: other?.id,
    async start(job) {
      const { live, signal } = job;
      const changed = changedPin({ pins: run.goalPins });
      if (changed) {
        const reason = `The goal pins ${changed}, which has changed since the run began. Put it back as it was.`;
        job.apply((step) => endRun(step, { state: 'needs-you', reason }));
        return;
      }
      let isSet = false;
      await setGoalFrom(live, draft, live.environment(), (goal) => {
        live.apply((step) => {
          signal.throwIfAborted();
          setGoal(step, goal);
          updateRun(step, { goalId: goal.id });
        });
        isSet = true;
      }).catch((error) => {
        if (!isSet) throw error;
        // Setting the goal has ended this job, but the run must not go on without the goal's grants.
        live.applyInTurn((step) => failed(step, error));
      });
    },
    failed,
  };
});

export const runAnswer = defineJob('run-answer', ({ run }) => {
  if (!run?.schema || run.ending || currentStage(run)) return false;
  const { schema, stages } = run;
  return {
    key: stages.length,
    async start(job) {
      const { answerReader } = await import('./schema/answer.ts');
      const reading = answerReader(schema)(stages.at(-1)?.answer ?? null);
      job.apply((step) => answerRead(step, run, reading));
    },
    failed,
  };
});

export const runReceipt = defineJob('run-receipt', ({ run }) => {
  if (!run?.ending) return false;
  const { ending } = run;
  return {
    async start(job) {
      const { live } = job;
      live.apply((step) => windDown(step, run, ending));
      await live.effectsDone();
      await live.until((record) => !busyWith(record, 'checkpoint'));
      job.apply((step) => {
        // Only now, or the end of the turn would write over it.
        if (ending.reason) step.update({ activity: `Run ended: ${ending.reason}` });
        step.closeRun(receiptOf(run, step.session, live.services.store, step.around.now));
      });
    },
  };
});
