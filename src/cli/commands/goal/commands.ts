import type { Command } from 'commander';
import type { Source } from '../../../api/source.ts';
import { goalJson } from '../../../client/json.ts';
import { recordOf } from '../../../client/until.ts';
import { BudgetTable, GoalTable } from '../../../config/goal-table.ts';
import { readGrantFile } from '../../../config/grant-file.ts';
import { goalCaveatOf } from '../../../model/elsewhere.ts';
import { type Goal, type GoalDraft, type GoalPreview, presentGoal } from '../../../model/goal.ts';
import { consequencesOf } from '../../../model/grant.ts';
import { titleOfRun } from '../../../model/run.ts';
import type { Session } from '../../../model/session.ts';
import { listVariables } from '../../../model/variables.ts';
import { defineGroup, parseFlags, printing, readText, repeatable, withSession } from '../../core/command.ts';
import { absolute, chosenHost } from '../../core/machine.ts';
import type { Printout } from '../../core/output.ts';
import { goalText } from './goal-text.ts';

/** The others are those of a task file's `[goal]`. */
interface Flags {
  sandbox: boolean;
  grants?: string;
  follows?: string;
  json?: boolean;
}

const EXAMPLE = 'set fix-login "Make the login test pass" --check "npm test" --budget-tokens 2M --for 8h';

const IN_PLAN_MODE = 'The session is in plan mode, so nothing changes until you approve a plan.';

export function addGoal(program: Command): void {
  const subcommand = defineGroup(
    program,
    'goal',
    'have a session work unattended, until its checks pass or a budget is spent',
    EXAMPLE,
  );

  withTerms(subcommand('set <session> <objective...>', 'give it a goal, and start on it', EXAMPLE))
    .option('--follows <goal>', "the id of the session's finished goal")
    .action(printing(set));
  withTerms(
    subcommand(
      'auto <session>',
      'keep it going, with an objective taken from your own messages',
      'auto fix-login --budget-turns 10 --for 2h',
    ),
  ).action(printing(auto));
  subcommand('show <session>', 'print its goal, with the evidence and the budgets used', 'show fix-login')
    .option('--all', 'its archived goals too, oldest first')
    .action(printing(show));
  subcommand('pause <session>', 'start no further turn; a running one goes on', 'pause fix-login').action(
    printing((name: string) => control(name, 'goal/pause')),
  );
  subcommand('resume <session>', 'go on with a paused or blocked goal', 'resume fix-login').action(
    printing((name: string) => control(name, 'goal/resume')),
  );
  subcommand(
    'extend <session>',
    'let an exhausted goal or run go on; with no flags, it has its first budgets afresh',
    'extend fix-login --budget-turns 10 --for 2h',
  )
    .option('--budget-usd <amount>', 'this many more dollars')
    .option('--budget-tokens <count>', 'this many more tokens, as in 500k')
    .option('--budget-turns <count>', 'this many more turns')
    .option('--budget-failures <count>', 'this many more failed turns')
    .option('--for <duration>', 'this much more time')
    .action(printing(extend));
  subcommand(
    'clear <session>',
    'archive its goal, and end the grants that came with it',
    'clear fix-login',
  ).action(printing(clear));
}

function withTerms(command: Command): Command {
  return command
    .option('--check <command>', 'must exit with 0 (repeatable)', repeatable)
    .option('--statement <text>', 'must hold, as a read-only reviewer judges (repeatable)', repeatable)
    .option('--budget-usd <amount>', 'in dollars, for an agent that reports cost')
    .option('--budget-tokens <count>', 'as in 500k (default: 50M)')
    .option('--budget-turns <count>', 'default: 30')
    .option('--budget-failures <count>', 'of failed turns (default: 5)')
    .option('--for <duration>', 'its time (default: 8h)')
    .option('--check-timeout <duration>', 'for each check, and for the reviewer (default: 10m)')
    .option(
      '--pin <file>',
      "run no check once this file, in the session's directory, has changed (repeatable)",
      repeatable,
    )
    .option('--no-sandbox', "run the checks with your rights, not in the session's sandbox")
    .option('--reviewer <agent>', "an agent or a profile (default: the session's own)")
    .option('--reviewer-network', 'let the reviewer use the network')
    .option('--grants <file>', 'a private file of grants for this session, which end with the goal');
}

async function set(name: string, words: string[], flags: Flags): Promise<Printout> {
  const draft = draftOf(await readText(words), flags);
  return withSession(name, (source, { session }) => start(source, session, draft));
}

function auto(name: string, flags: Flags): Promise<Printout> {
  return withSession(name, async (source, { session }) => {
    const { objective, follows } = await source.call('goal/propose', { session: session.id });
    return start(source, session, draftOf(objective, { ...flags, follows }));
  });
}

async function start(source: Source, target: Session, draft: GoalDraft): Promise<Printout> {
  const { id: session, mode, settings } = target;
  const { sandboxed, proposedPins, variables } = await source.call('goal/preview', { session, draft });
  await source.call('goal/set', { session, draft });
  const goal = goalOf(source, session);
  const unpinned = sandboxed
    ? []
    : proposedPins.filter((pin) => !goal.pins.some(({ path }) => path.endsWith(`/${pin}`)));
  const caveat = goalCaveatOf(target);
  const notes = [
    ...(caveat ? [caveat] : []),
    ...(unpinned.length > 0 ? [`Worth pinning, with --pin: ${unpinned.join(', ')}`] : []),
    ...((mode ?? settings).plan ? [IN_PLAN_MODE] : []),
    ...variableNotes(variables),
    ...new Set(draft.grants?.flatMap(consequencesOf)),
  ];
  return {
    json: { ...goalJson(goal), proposedPins: unpinned },
    text: [goalText(goal), ...notes].join('\n'),
  };
}

function variableNotes(variables: GoalPreview['variables']): string[] {
  const { taken = [], passedOver = [] } = variables ?? {};
  const notes = [
    taken.length > 0 && `The session has taken these variables from this shell: ${listVariables(taken)}.`,
    passedOver.length > 0 &&
      !chosenHost() &&
      `This shell stands outside the session's project, so these were not taken from it: ${listVariables(passedOver)}.`,
  ];
  return notes.filter((note) => note !== false);
}

function draftOf(objective: string, { sandbox, grants, follows, json, ...flags }: Flags): GoalDraft {
  const draft = parseFlags(GoalTable, { ...asKeys(flags), objective, no_sandbox: !sandbox });
  return { ...draft, follows, grants: grants === undefined ? undefined : readGrantFile(absolute(grants)) };
}

function asKeys(flags: object): object {
  const fields = Object.entries(flags).map(([flag, value]) => [
    flag.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    value,
  ]);
  return Object.fromEntries(fields);
}

function show(name: string, { all }: { all?: boolean }): Promise<Printout> {
  return withSession(name, async (source, { session: { id, goal } }) => {
    const earlier = await source.call('goal/archive', { session: id, refresh: true });
    if (!all) return printoutOf(goalOf(source, id));
    const goals = [...earlier, ...(goal ? [goalOf(source, id)] : [])];
    return {
      json: goals.map(goalJson),
      text: goals.map(goalText).join('\n\n\n') || 'It has never had a goal.',
    };
  });
}

function control(name: string, method: 'goal/pause' | 'goal/resume'): Promise<Printout> {
  return withSession(name, async (source, { session: { id } }) => {
    await source.call(method, { session: id });
    return printoutOf(goalOf(source, id));
  });
}

function extend(name: string, { json, ...flags }: Pick<Flags, 'json'>): Promise<Printout> {
  const budget = parseFlags(BudgetTable, asKeys(flags));
  return withSession(name, async (source, { session: { id } }) => {
    const { run = null } = await source.call('goal/extend', { session: id, budget });
    const { session } = recordOf(source, id);
    const { goal } = session;
    return {
      json: { ...(goal && goalJson(goal)), run },
      text: [goal && goalText(goal), run && `${titleOfRun(run, session)} goes on.`]
        .filter(Boolean)
        .join('\n\n'),
    };
  });
}

function clear(name: string): Promise<Printout> {
  return withSession(name, async (source, { session: { id: session } }) => {
    await source.call('goal/clear', { session });
    const goal = (await source.call('goal/archive', { session })).at(-1);
    return {
      json: goal && goalJson(goal),
      text: `Cleared. \`reeve goal show ${session} --all\` still has it.`,
    };
  });
}

function goalOf(source: Source, id: string): Goal {
  return presentGoal(recordOf(source, id).session);
}

function printoutOf(goal: Goal): Printout {
  return { json: goalJson(goal), text: goalText(goal) };
}
