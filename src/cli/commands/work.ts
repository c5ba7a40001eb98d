import { type Command, InvalidArgumentError } from 'commander';
import { unifiedDiff } from '../../model/file-change.ts';
import { describeFew, plural, shortCommit } from '../../model/format.ts';
import type { DiffFile, Merged, MergePreview } from '../../model/work.ts';
import { reveal, revealLine } from '../../terminal/clean.ts';
import { define, printing, withSession } from '../core/command.ts';
import { EXIT, type Printout } from '../core/output.ts';
import { table } from '../core/table.ts';

interface MergeFlags {
  into?: string;
  message?: string;
  dryRun?: boolean;
  handBack?: boolean;
}

const MESSAGE = [
  '-m, --message <text>',
  "for the commit (default: the first line of the session's goal, or of its first message)",
] as const;

export function addWork(program: Command): void {
  define(program, {
    usage: 'diff <session>',
    summary: "print a session's work, untracked files included",
    example: 'reeve diff fix-login --turn last --stat',
  })
    .option('--stat', 'only the files and their counts')
    .option('--turn <number>', 'only what that turn of `reeve turns` has changed; or `last`', parseTurn)
    .action(printing(diff));

  define(program, {
    usage: 'commit <session>',
    summary: "commit a session's work on its own branch",
    example: 'reeve commit fix-login -m "Allow for clock skew"',
  })
    .option(...MESSAGE)
    .action(printing(commit));

  define(program, {
    usage: 'merge <session>',
    summary:
      "commit the work in a session's worktree and merge it; on a conflict, touch nothing and exit with 3",
    example: 'reeve merge fix-login -m "Allow for clock skew"',
  })
    .option(...MESSAGE)
    .option('--into <branch>', 'default: the branch that the worktree was made from')
    .option('--dry-run', 'only say what would happen')
    .option('--hand-back', 'on a conflict, have the agent resolve it in its worktree')
    .action(printing(merge));
}

function parseTurn(text: string): number | 'last' {
  if (text.trim().toLowerCase() === 'last') return 'last';
  if (/^\s*[1-9]\d{0,8}\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a turn's number from `reeve turns`, or `last`.");
}

function diff(name: string, { stat, turn }: { stat?: boolean; turn?: number | 'last' }): Promise<Printout> {
  return withSession(name, async (source, { session }) => {
    const found = await source.call('work/diff', { session: session.id, span: turn });
    const { files, against } = found;
    const text = stat ? table(files.map(statRow)) : files.map(patchOf).join('').trimEnd();
    return { json: { ...found, diff: unifiedDiff(files) }, text: text || `Nothing differs from ${against}.` };
  });
}

function statRow({ path, movedTo, added, removed, note }: DiffFile): string[] {
  return [revealLine(movedTo ? `${path} → ${movedTo}` : path), `+${added}`, `−${removed}`, note ?? ''];
}

function patchOf(file: DiffFile): string {
  const { path, movedTo, diff, note } = file;
  const named = { ...file, path: revealLine(path), movedTo: movedTo && revealLine(movedTo) };
  return unifiedDiff([{ ...named, diff: (note ? `(${note})\n` : '') + reveal(diff) }]);
}

function commit(name: string, { message }: MergeFlags): Promise<Printout> {
  return withSession(name, async (source, { session }) => {
    const made = await source.call('work/commit', { session: session.id, message });
    return {
      json: made,
      text: `Committed ${plural(made.files.length, 'file')} as ${shortCommit(made.commit)}.`,
    };
  });
}

function merge(name: string, { into, message, dryRun, handBack }: MergeFlags): Promise<Printout> {
  return withSession(name, async (source, { session: { id: session } }) => {
    if (dryRun) return forecast(await source.call('work/landing', { session, into }));
    const merged = await source.call('work/merge', { session, into, message });
    const { outcome, target, commit, conflicts } = merged;
    if (outcome === 'merged')
      return { json: merged, text: `Merged into ${target} as ${shortCommit(commit)}.${warningOf(merged)}` };
    if (outcome === 'nothing-to-merge')
      return { json: merged, text: `${target} has all of its work already.` };
    if (handBack) await source.call('work/hand-back', { session, into, message });
    const next = handBack
      ? 'The agent is resolving that in its worktree. Merge again when it is done.'
      : 'Nothing was changed. `--hand-back` has the agent resolve it.';
    const text = `${conflictText(target, conflicts)} ${next}`;
    return { json: { ...merged, handedBack: Boolean(handBack) }, text, exitCode: EXIT.needsPerson };
  });
}

/** What the merge itself would answer, or `refused` where it would fail. */
function outcomeOf({ uncommitted, merge }: MergePreview): Merged['outcome'] | 'refused' {
  if (merge?.conflicts.length) return 'conflict';
  if (!merge || merge.obstacle) return 'refused';
  return merge.commits + uncommitted.length > 0 ? 'merged' : 'nothing-to-merge';
}

function forecast(preview: MergePreview): Printout {
  const { uncommitted, merge } = preview;
  const json = { outcome: outcomeOf(preview), ...preview };
  const committing = `${plural(uncommitted.length, 'file')} would be committed`;
  if (!merge) return { json, text: `${committing}. It has no branch to merge into.` };
  const { target, commits, conflicts, obstacle } = merge;
  if (json.outcome === 'nothing-to-merge') return { json, text: `${target} has all of its work already.` };
  const trouble = conflicts.length > 0 ? conflictText(target, conflicts) : obstacle;
  const text =
    trouble ??
    `${committing}, and merged into ${target} with ${plural(commits, 'earlier commit')}.${warningOf(preview)}`;
  return { json, text, exitCode: trouble ? EXIT.needsPerson : EXIT.done };
}

function warningOf({ unverified }: { unverified?: string }): string {
  return unverified ? `\nWarning: ${unverified} \`reeve land\` tests work before it goes in.` : '';
}

function conflictText(target: string, conflicts: string[]): string {
  return `It conflicts with ${target} in ${revealLine(describeFew(conflicts))}.`;
}
