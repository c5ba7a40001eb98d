import { type Command, Option } from 'commander';
import { rewind } from '../../client/rewind.ts';
import type { Rewind } from '../../client/types.ts';
import { plural, shortCommit } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import { DOUBT_WORDS, describeTurns, FILE_FATES, type RewindChoices } from '../../model/rewind.ts';
import { reveal, revealLine } from '../../terminal/clean.ts';
import { define, parseCount, printing, repeatable, withSession } from '../core/command.ts';
import { EXIT, type Printout, warn } from '../core/output.ts';
import { table } from '../core/table.ts';

interface Flags {
  to?: number;
  files?: boolean;
  conversation?: boolean;
  undo?: boolean;
  number?: number;
  dryRun?: boolean;
  interrupt?: boolean;
  keep?: string[];
  restore?: string[];
  keepAll?: boolean;
  restoreAll?: boolean;
}

const DONE_FATES = { add: 'brought back', delete: 'deleted', update: 'changed back' };
const EXAMPLES = [
  'reeve rewind fix-login                    # the last turn: files and conversation',
  'reeve rewind fix-login --to 3 --dry-run   # what going back to before turn 3 would do',
  'reeve rewind fix-login --undo',
];

export function addRewind(program: Command): void {
  const count = parseCount(1_000_000);
  define(program, {
    usage: 'rewind <session>',
    summary: "take back a session's turns; if a file is in doubt, touch nothing and exit with 3",
    example: EXAMPLES.join('\n  '),
  })
    .option('--to <turn>', 'to before that turn of `reeve turns` (default: the last)', count)
    .addOption(new Option('--files', 'only the files; the agent is told').conflicts('conversation'))
    .option('--conversation', 'only the conversation')
    .addOption(
      new Option('--undo', 'take back the last rewind, discard or undo').conflicts([
        'to',
        'files',
        'conversation',
      ]),
    )
    .option('--number <n>', 'with --undo: the files of an earlier one', count)
    .option('--dry-run', 'only say what would happen')
    .option('--interrupt', 'interrupt a running turn, rather than wait for its end')
    .option('--keep <path>', 'leave this file as it is (repeatable)', repeatable)
    .option('--restore <path>', 'take this file back although it is in doubt (repeatable)', repeatable)
    .addOption(new Option('--keep-all', 'leave the other files in doubt as they are').conflicts('restoreAll'))
    .option('--restore-all', 'take the other files in doubt back')
    .action(printing(run));
}

function run(name: string, flags: Flags): Promise<Printout> {
  const { undo, number, dryRun, interrupt } = flags;
  if (number !== undefined && !undo)
    throw new Problem('usage', '--number goes with --undo. For a turn, use --to.');
  const choices = choicesOf(flags);
  const scope = flags.files ? 'files' : flags.conversation ? 'conversation' : undefined;
  const otherwise = flags.keepAll ? 'keep' : flags.restoreAll ? 'restore' : undefined;
  return withSession(name, async (source, { session }) => {
    const to = undo ? 'undo' : flags.to;
    const result = await rewind(
      source,
      { session: session.id, to, undoes: number, scope, choices, otherwise, interrupt, dryRun },
      () => warn(`Waiting for the turn of ${session.name} to end. \`--interrupt\` would not wait.`),
    );
    const isInDoubt = result.outcome === 'in-doubt';
    const exitCode = isInDoubt ? EXIT.needsPerson : result.failed.length > 0 ? EXIT.failed : EXIT.done;
    return { json: result, text: textOf(result, name, Boolean(undo)), exitCode };
  });
}

function choicesOf({ keep = [], restore = [] }: Flags): RewindChoices {
  const both = keep.find((path) => restore.includes(path));
  if (both !== undefined)
    throw new Problem('usage', `${both} is given to --keep and to --restore. Leave one out.`);
  const choose = (paths: string[], choice: 'keep' | 'restore') =>
    paths.map((path) => [path.replace(/^\.\//, ''), choice] as const);
  return Object.fromEntries([...choose(keep, 'keep'), ...choose(restore, 'restore')]);
}

function textOf(result: Rewind, name: string, isUndo: boolean): string {
  const { outcome, turns, message, files, undecided, commits, conversation, notes } = result;
  const isDone = outcome === 'done';
  const what = isUndo
    ? isDone
      ? 'Undone'
      : 'Would undo'
    : `${isDone ? 'Rewound' : 'Would rewind'} ${describeTurns(turns)}`;
  const aboutConversation = {
    rewound: isUndo ? 'The conversation is as it was then.' : 'The agent forgets what was said.',
    told: 'The agent is told with the next message.',
    kept: 'The conversation stays.',
  }[conversation];
  const amounts = [
    files.length > 0 ? plural(files.length, 'file') : 'no file changes',
    ...(commits.length > 0 ? [plural(commits.length, 'commit')] : []),
  ];
  const rows = files.map(({ path, change, added, removed, doubt }) => [
    (isDone ? DONE_FATES : FILE_FATES)[change],
    revealLine(path),
    `+${added} −${removed}`,
    doubt && undecided.includes(path) ? `in doubt: ${DOUBT_WORDS[doubt]}` : '',
  ]);
  const summary = [
    `${what}: ${amounts.join(', ')}. ${aboutConversation}`,
    table(rows).replace(/^(?=.)/gm, '  '),
    ...commits.map(({ id, subject }) => `  commit ${shortCommit(id)} ${revealLine(subject)}`),
    ...notes.map(revealLine),
  ];
  return [
    summary.filter(Boolean).join('\n'),
    message && !isUndo && `The message of turn ${turns[0]}:\n${reveal(message).replace(/^/gm, '  ')}`,
    outcome === 'in-doubt' &&
      `Nothing was changed, as ${plural(undecided.length, 'file is', 'files are')} in doubt. Add \`--keep PATH\` or \`--restore PATH\` for each, or \`--keep-all\` or \`--restore-all\`. \`--undo\` brings back what restoring replaces.`,
    isDone && `\`reeve rewind ${name} --undo\` takes this back.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
