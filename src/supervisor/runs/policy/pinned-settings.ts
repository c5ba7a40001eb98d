/** A run that pins its agent's settings and skills begins no turn once they have changed. */
import { describeError } from '../../../model/problem.ts';
import type { Run, SettingsPins } from '../../../model/run.ts';
import type { Session } from '../../../model/session.ts';
import type { Step } from '../../step/step.ts';

const MOST_NAMED = 5;

/** Why no turn may begin, if none may. The pins move along into a worktree, and on to a fallback. */
export function checkPinnedSettings(step: Step, run: Run): string | undefined {
  const { session, around } = step;
  const { settingsPins: pinned } = run;
  if (!pinned) return undefined;
  try {
    const found = around.settingsPins(pinned.cwd);
    const changes = found.agent === pinned.agent ? changesBetween(pinned, found) : [];
    if (changes.length > 0) {
      step.putRun({ ...run, changedSettings: found });
      return `Its settings and skills are pinned, and ${listed(changes)}. ${nextStep(run, session)}`;
    }
    if (found.agent !== pinned.agent || pinned.cwd !== session.cwd || run.changedSettings)
      step.putRun({ ...run, settingsPins: around.settingsPins(session.cwd), changedSettings: undefined });
    return undefined;
  } catch (error) {
    return describeError(error);
  }
}

/** Only what the person was told of is accepted, so a further change stops the run again. */
export function withChangesAccepted(run: Run, present: (cwd: string) => SettingsPins): Run {
  const { settingsPins: pinned, changedSettings: told } = run;
  if (!pinned || !told) return run;
  const { files } = present(pinned.cwd);
  const isPutBack = (path: string) => files[path] === pinned.files[path];
  const accepted = Object.keys({ ...pinned.files, ...told.files }).flatMap((path) => {
    const digest = (isPutBack(path) ? pinned : told).files[path];
    return digest === undefined ? [] : [[path, digest]];
  });
  return { ...run, settingsPins: { ...pinned, files: Object.fromEntries(accepted) } };
}

function changesBetween({ files: before }: SettingsPins, { files: now }: SettingsPins): string[] {
  return Object.keys({ ...before, ...now })
    .filter((path) => before[path] !== now[path])
    .map((path) => `${path} ${!now[path] ? 'is gone' : before[path] ? 'has changed' : 'is new'}`);
}

function listed(changes: string[]): string {
  const rest = changes.length > MOST_NAMED ? `, and ${changes.length - MOST_NAMED} more differ` : '';
  return changes.slice(0, MOST_NAMED).join(', ') + rest;
}

function nextStep({ id }: Run, { task }: Session): string {
  return task
    ? `Undo that or read it, and go on with \`reeve backlog retry ${task.backlog}/${task.id}\`, which accepts it.`
    : `Undo that and run it again with \`--id ${id}\`, or add \`--accept-changes\` to keep it.`;
}
