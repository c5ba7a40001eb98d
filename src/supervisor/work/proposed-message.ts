/** A commit message that says what was done. It is made of what is at hand, with no call of a model. */
import type { Checkout } from '../../git/git.ts';
import { describeFew } from '../../model/format.ts';
import { clean } from '../../terminal/clean.ts';
import type { LiveSession } from '../runtime/live-session.ts';

const SUBJECT_LENGTH = 72;
const BODY_LENGTH = 1500;
const MOST_LISTED = 20;
const WORDS_READ = 200;

export interface WorkDone {
  /** The messages of the agent's own commits, oldest first. */
  commits: string[];
  /** The last answer to each of the person's messages, oldest first. */
  answers: string[];
  files: { path: string; status: string }[];
}

/** For the work between the commit `base`, such as the target's tip, and `tree`, which the head of `root` leads to. */
export async function proposeMessage(live: LiveSession, root: Checkout, base: string | null, tree: string) {
  const { id, worktree } = live.record.session;
  const head = worktree && root.path !== worktree.path ? `refs/heads/${worktree.branch}` : 'HEAD';
  const start = (base && (await root.find('merge-base', base, head))) ?? (await root.emptyTree());
  const [commits, changes] = await Promise.all([
    base
      ? root.list(
          'log',
          '--no-merges',
          '--no-show-signature',
          '--reverse',
          '-z',
          '--format=%B',
          head,
          `^${base}`,
          '--',
        )
      : [],
    root.list('diff-tree', '-r', '--name-status', '--no-renames', '-z', start, tree),
  ]);
  const files = changes.flatMap((status, index) =>
    index % 2 === 0 ? { status, path: changes[index + 1] ?? '' } : [],
  );
  const answers: string[] = [];
  let isAsked = true;
  for (const item of live.services.store.items.latestWords(id, WORDS_READ, {})) {
    if (item.kind === 'message') {
      // The answer to a hand-back tells of the repair, and not of the work.
      isAsked = [undefined, 'run', 'goal', 'watchdog'].includes(item.from);
      if (isAsked) answers.push('');
    } else if (item.kind === 'text' && isAsked) answers.splice(-1, 1, item.text);
  }
  return describeWork({ commits, answers, files });
}

export function describeWork({ commits, answers, files }: WorkDone): string {
  const own = commits.map((message) => message.trim()).filter(Boolean);
  if (own.length === 1) return own.join('');
  const told = answers.map(accountIn).findLast(Boolean);
  const subjects = [...new Set(own.map((message) => message.split('\n')[0] ?? ''))];
  const subject = told?.subject ?? subjects[0] ?? nameFiles(files);
  const details = subjects.length > 1 ? listed(subjects) : told?.body;
  return clean([shortened(subject), details].filter(Boolean).join('\n\n'));
}

/** The verbs with which an agent tells of a change, by their past tense. */
const VERBS = new Map([
  ...`add adjust allow clean convert correct document extend extract fix guard implement mend port refactor
    repair revert sort switch bump`
    .split(/\s+/)
    .map((verb) => [`${verb}ed`, verb] as const),
  ...`cache change configure create delete disable enable expose handle improve introduce merge migrate move
    optimize raise reduce remove rename replace resolve restore restructure update upgrade use`
    .split(/\s+/)
    .map((verb) => [`${verb}d`, verb] as const),
  ...Object.entries({
    built: 'build',
    dropped: 'drop',
    made: 'make',
    modified: 'modify',
    rewrote: 'rewrite',
    rewritten: 'rewrite',
    set: 'set',
    simplified: 'simplify',
    split: 'split',
    wrapped: 'wrap',
    written: 'write',
    wrote: 'write',
  }),
]);

/** From the first sentence that tells of a change. An answer without one, such as "Done" or a question, gives none. */
function accountIn(answer: string): { subject: string; body: string } | undefined {
  const lines = answer
    .replace(/^\s*```[\s\S]*?(^\s*```.*$|$(?![\s\S]))/gm, '')
    .replace(/\[([^\]\n]+)\]\([^)\n]*\)/g, '$1')
    .split('\n')
    // git takes a line that starts with # for a comment, should the message be edited.
    .filter((line) => !/^\W*GOAL:|^\s*#|\?\s*$/.test(line));
  for (const sentence of lines.flatMap((line) => line.split(/(?<=[.!])\s+/))) {
    const [, word = '', rest = ''] =
      /^[\s*-]*(?:Done\W+)?(?:I(?:['’]ve| have)? )?(?:also |now )?(\w+)\** (.+?)[.!:\s]*$/i.exec(sentence) ??
      [];
    const verb = VERBS.get(word.toLowerCase());
    if (!verb || /^(it|this|that|them|no\b.*|nothing\b.*|sure\b.*|the (following )?changes?)$/i.test(rest))
      continue;
    const subject = `${verb.charAt(0).toUpperCase()}${verb.slice(1)} ${rest.replaceAll('`', '')}`;
    const all = lines
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim();
    const isAllSaid = all === sentence.trim() && subject.length <= SUBJECT_LENGTH;
    return { subject, body: isAllSaid ? '' : shortened(all, BODY_LENGTH) };
  }
  return undefined;
}

function nameFiles(files: WorkDone['files']): string {
  const areAll = (wanted: string) => files.every(({ status }) => status === wanted);
  if (files.length === 0) return 'Change nothing';
  const verb = areAll('A') ? 'Add' : areAll('D') ? 'Remove' : 'Update';
  const paths = files.map(({ path }) => path.replaceAll('\n', ' '));
  const whole = `${verb} ${describeFew(paths)}`;
  const names = paths.map((path) => path.slice(path.lastIndexOf('/') + 1));
  return whole.length <= SUBJECT_LENGTH ? whole : `${verb} ${describeFew([...new Set(names)])}`;
}

function listed(lines: string[]): string {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [...lines.slice(0, MOST_LISTED), ...more].map((line) => `- ${line}`).join('\n');
}

/** Cut between words, where there are any. */
function shortened(text: string, most = SUBJECT_LENGTH): string {
  const characters = [...text];
  if (characters.length <= most) return text;
  return `${characters
    .slice(0, most - 1)
    .join('')
    .replace(/[,;\s]+\S*$/, '')}…`;
}
