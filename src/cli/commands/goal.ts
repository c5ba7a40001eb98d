import type { Command } from 'commander';
import type { Source } from '../../api/source.ts';
import { parseAmount } from '../../config/amount.ts';
import { parseDuration } from '../../config/duration.ts';
import { readGrantFile } from '../../config/grant-file.ts';
import { type Goal, type GoalDraft, presentGoal } from '../../model/goal.ts';
import { consequencesOf } from '../../model/grant.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { define, printing, readText, withSession } from '../command.ts';
import { goalText } from '../goal-text.ts';
import { goalJson } from '../json.ts';
import { absolute } from '../machine.ts';
import type { Outcome } from '../output.ts';
import { repeatable } from '../settings-flags.ts';
import { recordOf } from '../until.ts';

interface Flags {
  check?: string[];
  statement?: string[];
  budgetUsd?: string;
  budgetTokens?: string;
  budgetTurns?: string;
  budgetFailures?: string;
  for?: string;
  checkTimeout?: string;
  pin?: string[];
  sandbox: boolean;
  reviewer?: string;
  reviewerNetwork?: boolean;
  grants?: string;
  follows?: string;
}

const EXAMPLE = 'set fix-login "Make the login test pass" --check "npm test" --budget-tokens 2M --for 8h';

const IN_PLAN_MODE = 'The session is in plan mode, so nothing changes until you approve a plan.';

export function addGoal(program: Command): void {
  const goal = define(program, {
    usage: 'goal',
    summary: 'have a session work unattended, until its checks pass or a budget is spent',
    example: `reeve goal ${EXAMPLE}`,
  });
  const subcommand = (usage: string, summary: string, example: string) =>
    define(goal, { usage, summary, example: `reeve goal ${example}` });

  subcommand('set <session> <objective...>', 'give it a goal, and start on it', EXAMPLE)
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
    .option('--grants <file>', 'a private file of grants for this session, which end with the goal')
    .option('--follows <goal>', "the id of the session's finished goal")
    .action(printing(set));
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
    'clear <session>',
    'archive its goal, and end the grants that came with it',
    'clear fix-login',
  ).action(printing(clear));
}

async function set(name: string, words: string[], flags: Flags): Promise<Outcome> {
  const draft = draftOf(await readText(words), flags);
  return withSession(name, async (source, { session: { id: session, mode, settings } }) => {
    const { sandboxed, proposedPins } = await source.call('goal/preview', { session, draft });
    await source.call('goal/set', { session, draft });
    const goal = goalOf(source, session);
    const unpinned = sandboxed
      ? []
      : proposedPins.filter((pin) => !goal.pins.some(({ path }) => path.endsWith(`/${pin}`)));
    const notes = [
      ...(unpinned.length > 0 ? [`Worth pinning, with --pin: ${unpinned.join(', ')}`] : []),
      ...((mode ?? settings).plan ? [IN_PLAN_MODE] : []),
      ...new Set(draft.grants?.flatMap(consequencesOf)),
    ];
    return {
      json: { ...goalJson(goal), proposedPins: unpinned },
      text: [goalText(goal), ...notes].join('\n'),
    };
  });
}

function draftOf(objective: string, { check = [], statement = [], ...flags }: Flags): GoalDraft {
  return {
    objective,
    criteria: [
      ...check.map((text) => ({ type: 'check', text }) as const),
      ...statement.map((text) => ({ type: 'statement', text }) as const),
    ],
    budget: {
      usd: read('budget-usd', flags.budgetUsd, parseAmount),
      tokens: read('budget-tokens', flags.budgetTokens, parseAmount),
      turns: read('budget-turns', flags.budgetTurns, parseAmount),
      failures: read('budget-failures', flags.budgetFailures, parseAmount),
      ms: read('for', flags.for, parseDuration),
    },
    checkLimitMs: read('check-timeout', flags.checkTimeout, parseDuration),
    pins: flags.pin,
    unsandboxed: !flags.sandbox,
    reviewer: flags.reviewer,
    reviewerNetwork: flags.reviewerNetwork,
    grants: flags.grants === undefined ? undefined : readGrantFile(absolute(flags.grants)),
    follows: flags.follows,
  };
}

function read(field: string, text: string | undefined, parse: (text: string) => number): number | undefined {
  try {
    return text === undefined ? undefined : parse(text);
  } catch (error) {
    throw new Problem('usage', `${field}: ${describeError(error)}`);
  }
}

function show(name: string, { all }: { all?: boolean }): Promise<Outcome> {
  return withSession(name, async (source, { session: { id, goal } }) => {
    if (!all) return outcomeOf(goalOf(source, id));
    const goals = [...(await source.call('goal/archive', { session: id })), ...(goal ? [goal] : [])];
    return {
      json: goals.map(goalJson),
      text: goals.map(goalText).join('\n\n\n') || 'It has never had a goal.',
    };
  });
}

function control(name: string, method: 'goal/pause' | 'goal/resume'): Promise<Outcome> {
  return withSession(name, async (source, { session: { id } }) => {
    await source.call(method, { session: id });
    return outcomeOf(goalOf(source, id));
  });
}

function clear(name: string): Promise<Outcome> {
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

function outcomeOf(goal: Goal): Outcome {
  return { json: goalJson(goal), text: goalText(goal) };
}
