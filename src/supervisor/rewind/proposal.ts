/** What a rewind, a discard or an undo would do, before it goes on record. */
import type { RestorePlan } from '../../checkpoints/model.ts';
import { describeTasks } from '../../model/background.ts';
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { describeFew, plural } from '../../model/format.ts';
import { isFinished } from '../../model/goal.ts';
import type { ConversationPoint, HeldConversation } from '../../model/past-turn.ts';
import type { RewindFile, RewindPreview } from '../../model/rewind.ts';
import type { GitMove, RewindRecord } from '../../model/rewind-record.ts';
import { sha256 } from '../../system/sha256.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { neighboursOf } from './acts.ts';

export interface FilesPart {
  plan: RestorePlan;
  /** The paths of which it cannot be told who changed them. */
  unsure: Set<string>;
  commits: RewindPreview['commits'];
  /** It is worked out last, as it writes to the repository. `paths` are the files that are restored. */
  gitMove(paths: string[]): Promise<GitMove | null>;
}

export interface Proposal
  extends Pick<RewindRecord, 'subject' | 'undoes' | 'marks' | 'tells' | 'untells' | 'draft'> {
  turns: number[];
  message: string;
  files: FilesPart | null;
  /** A point has yet to be copied. */
  conversation: { point: ConversationPoint } | { held: HeldConversation } | 'told' | 'kept';
  /** Whether the agent has to hear of it. */
  isNews: boolean;
  notes: string[];
}

export function previewOf(live: LiveSession, proposal: Proposal): RewindPreview {
  const { turns, message, files, conversation } = proposal;
  const isAtWork = busyWith(live.record, ...AGENT_WORK) !== undefined;
  const listed = filesOf(files);
  const commits = files?.commits ?? [];
  const skipped = (files?.plan.skipped ?? []).map(({ path, reason }) => `${path} (${reason})`);
  return {
    // What a running turn changes is not known yet, so then only the turns are agreed to.
    digest: scopeDigest(proposal) + (isAtWork ? '' : hash([files?.plan.digest, listed, commits])),
    turns,
    message,
    files: listed,
    commits,
    conversation: typeof conversation === 'string' ? conversation : 'rewound',
    notes: [
      ...(skipped.length > 0 ? [`Left as it is: ${describeFew(skipped)}.`] : []),
      ...proposal.notes,
      ...consequences(live, proposal),
    ],
    isAtWork,
  };
}

export function isAgreedTo(digest: string, proposal: Proposal, preview: RewindPreview): boolean {
  return digest === preview.digest || digest === scopeDigest(proposal);
}

function scopeDigest({ subject, undoes, marks }: Proposal): string {
  return hash([subject, undoes, marks]);
}

function hash(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 16);
}

function filesOf(part: FilesPart | null): RewindFile[] {
  return (part?.plan.files ?? []).map(({ path, change, added, removed, conflict }) => {
    const doubt = part?.unsure.has(path) ? 'unknown-author' : conflict && 'same-lines';
    return { path, change, added, removed, doubt };
  });
}

function consequences(live: LiveSession, { subject, conversation, files }: Proposal): string[] {
  const { session, outbox } = live.record;
  const { goal, background = [], name } = session;
  const queued = outbox.filter(({ delivery, from }) => delivery === 'queued' && from !== 'goal').length;
  const isRewind = subject.kind === 'rewind';
  const working = files
    ? neighboursOf(live).filter((other) => busyWith({ session: other }, ...AGENT_WORK))
    : [];
  const tasks = describeTasks(background);
  return [
    isRewind && queued > 0 && `${plural(queued, 'queued message is', 'queued messages are')} held.`,
    isRewind && goal && !isFinished(goal) && 'Its goal is paused.',
    goal?.state === 'verified' && !goal.stale && 'Its verified goal becomes stale.',
    tasks && typeof conversation !== 'string' && `This ends with the agent: ${tasks}.`,
    tasks &&
      typeof conversation === 'string' &&
      `This goes on, and could write again: ${tasks}. \`reeve background stop ${name}\` ends it.`,
    files &&
      busyWith(live.record, 'person-command') &&
      'A command of yours still runs there, and could write again.',
    working.length > 0 &&
      `At work in the same directory: ${describeFew(working.map((other) => other.name))}.`,
  ].flatMap((note) => note || []);
}
