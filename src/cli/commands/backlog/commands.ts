import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseDuration } from '../../../config/duration.ts';
import { BacklogId, TaskDraft } from '../../../model/backlog.ts';
import { defineGroup, parseCount, printing, repeatable } from '../../core/command.ts';
import { PIN_SETTINGS, withSessionFlags } from '../../core/session-flags.ts';
import { add, load } from './add.ts';
import { cancel, list, retry, wait } from './follow.ts';

const EXAMPLE = 'load TODO.md --check "npm test" --land merge --parallel 3';
const CHECK = 'must exit with 0: the agent works until it does, and nothing lands without it (repeatable)';
const MOST_PARALLEL = 1000;

export function addBacklog(program: Command): void {
  const subcommand = defineGroup(
    program,
    'backlog',
    'hand over tasks that wait for their turn, each in a worktree of its own',
    EXAMPLE,
  );
  const land = () =>
    new Option('--land <how>', 'what becomes of the work (default: none, so it stays on its branch)').choices(
      TaskDraft.shape.land.options,
    );

  const adding = subcommand(
    'add <text...>',
    'add one task',
    'add "Add a checkout page" --id checkout --after cart --check "npm test" --land merge',
  )
    .option('--id <id>', 'default: from the text', parseId)
    .option('--after <ids>', 'start only when these are done, as in cart,search (repeatable)', parseIds)
    .option('--check <command>', CHECK, repeatable)
    .addOption(land())
    .option('--budget-usd <amount>', 'it works as a goal, and stops at this many dollars')
    .option('--budget-tokens <count>', 'the same in tokens, as in 500k (default with --check: 50M)')
    .option('--budget-turns <count>', 'the same in turns (default with --check: 30)')
    .option('--pin-settings', PIN_SETTINGS)
    .option('--review <agent>', 'it lands only once this agent has no findings left')
    .option('--backlog <id>', 'default: that of the tasks in --after, or else "default"', parseId);
  withSessionFlags(adding).action(printing(add));

  subcommand(
    'load <file>',
    'add the tasks of a TOML or JSON file or a Markdown checklist, and update those that have not started',
    EXAMPLE,
  )
    .option('--dry-run', 'only show the order')
    .option('--check <command>', CHECK, repeatable)
    .addOption(land())
    .option('--agent <agent>', 'an agent or a profile, for the tasks that name none')
    .option('--review <agent>', 'a task lands only once this agent has no findings left')
    .option('--cwd <dir>', 'where they work (default: here)')
    .option('--pin-settings', PIN_SETTINGS)
    .option('--parallel <n>', 'how many work at once', parseCount(MOST_PARALLEL))
    .option('--backlog <id>', "default: the file's id, or else its folder and name", parseId)
    .action(printing(load));

  subcommand('ls [backlog]', 'list the tasks, and what each waits for', 'ls').action(printing(list));
  subcommand(
    'wait [backlog]',
    'wait until all tasks are done (exit 0), one needs you (3), or the rest cannot be done (1)',
    'wait night --timeout 8h',
  )
    .option('--timeout <duration>', 'give up after this long, with exit code 4', parseDuration)
    .action(printing(wait));
  subcommand('retry <task-id>', 'try a task again, and what was skipped because of it', 'retry cart').action(
    printing(retry),
  );
  subcommand(
    'cancel <task-id...>',
    'stop tasks, and skip what comes after them',
    'cancel cart night/search',
  ).action(printing(cancel));
}

function parseId(text: string): string {
  const { data, error } = BacklogId.safeParse(text);
  if (error) throw new InvalidArgumentError(error.issues[0]?.message ?? '');
  return data;
}

function parseIds(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/).filter(Boolean)];
}
