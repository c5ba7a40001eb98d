/** A rewind in words, for the person and for the agent. */
import { describeFew, plural } from '../../model/format.ts';
import type { RewindRecord } from '../../model/rewind-record.ts';
import { revealLine } from '../../terminal/clean.ts';

type Subject = RewindRecord['subject'];

const FILES_TOLD = 50;
const MESSAGE_TOLD = 200;
const FATES = { add: 'brought back', delete: 'deleted', update: 'changed back' };

export function describeSubject({ kind, name }: Subject): string {
  return `the ${kind === 'rewind' ? 'rewind' : 'discarding'} of ${name}`;
}

export function headlineOf(subject: Subject): string {
  if (!subject.isInForce) return `Undid ${describeSubject(subject)}`;
  return `${subject.kind === 'rewind' ? 'Rewound' : 'Discarded'} ${subject.name}`;
}

export function noticeOf({ subject, preview, number }: RewindRecord, session: string): string {
  const { files, commits, conversation } = preview;
  const parts = [
    files.length > 0 && subject.kind === 'rewind' && describeFew(files.map(({ path }) => path)),
    commits.length > 0 && plural(commits.length, 'commit'),
    conversation === 'rewound' && 'the conversation',
  ].filter(Boolean);
  const what = parts.length > 0 ? `: ${parts.join('; ')}` : '';
  return `${headlineOf(subject)}${what}. \`reeve rewind ${session} --undo --number ${number}\` takes that back.`;
}

/** The agent does not know turns by their numbers. */
export function reportOf({ subject, preview }: Pick<RewindRecord, 'subject' | 'preview'>): string {
  const { files, commits, conversation, message, turns } = preview;
  const since = message ? ` from the message ${JSON.stringify(message.slice(0, MESSAGE_TOLD))} on` : '';
  const what =
    subject.kind === 'discard'
      ? revealLine(subject.name)
      : `${plural(turns.length, 'turn')} of yours${since}`;
  const part = subject.kind === 'rewind' && conversation === 'kept' ? 'the file changes of ' : '';
  const verb = subject.kind === 'discard' ? 'discarded' : 'undone';
  const opening = subject.isInForce
    ? `The user has ${verb} ${part}${what}. ${conversation === 'told' ? 'Disregard what was said there, and do' : 'Do'} not redo it unless asked.`
    : `The user had ${verb} ${part}${what}, and has now brought that back.`;
  const listed = files
    .slice(0, FILES_TOLD)
    .map(({ path, change }) => `- ${revealLine(path)}: ${FATES[change]}`);
  return [
    opening,
    files.length > 0 ? 'These files are no longer as you last saw them:' : 'No file was changed by that.',
    ...listed,
    ...(files.length > FILES_TOLD ? [`- and ${files.length - FILES_TOLD} more`] : []),
    ...(commits.length > 0 ? [`Your branch has moved by ${plural(commits.length, 'commit')}.`] : []),
  ].join('\n');
}
