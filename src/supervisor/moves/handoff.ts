/** What another agent is told. It takes no call of a model, as the first one may have met its usage limit. */
import { fenced } from '../../model/fenced.ts';
import type { Goal } from '../../model/goal.ts';
import { elide } from '../../model/item.ts';
import { HANDOFF_OPENING, type Message } from '../../model/message.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import type { DiffFile } from '../../model/work.ts';
import type { ItemSpan } from '../../store/items.ts';
import type { Store } from '../../store/store.ts';
import { rememberedSpan } from '../runtime/remembered.ts';

const OBJECTIVE_LENGTH = 8000;
const QUOTED_LENGTH = 1500;
const LATER_MESSAGES = 10;
const LAST_WORDS = 3;
const READ_ITEMS = 500;
const LISTED_FILES = 100;

interface Handoff {
  /** Which of the transcript's items may be quoted. */
  span: ItemSpan;
  goal?: Goal | null;
  outbox?: Message[];
  /** Null outside a repository. */
  files: DiffFile[] | null;
}

export function handoffText(
  store: Store,
  { session, outbox }: SessionRecord,
  files: Handoff['files'],
): string {
  const { agent, goal, failure } = session;
  return [
    `${HANDOFF_OPENING} (${agent}), in the same directory.${failure ? ` It stopped: ${failure}` : ''}`,
    ...handoffSections(store, session, { span: rememberedSpan(store, session), goal, outbox, files }),
    'Check what is done before you rely on it, and go on from there.',
  ].join('\n\n');
}

export function handoffSections(
  store: Store,
  session: Session,
  { span, goal, outbox = [], files }: Handoff,
): string[] {
  const items = store.items.latestWords(session.id, READ_ITEMS, span);
  const objective = goal?.objective ?? store.items.firstMessage(session.id, span) ?? session.name;
  const said = items.flatMap((item) =>
    item.kind === 'message' && !item.from && item.text !== objective ? [item.text] : [],
  );
  const words = items
    .filter(({ kind, status }) => kind === 'text' && status === 'done')
    .map(({ text }) => text);
  const steps = items.findLast((item) => item.kind === 'plan')?.steps ?? [];
  const sections = {
    Objective: [
      elide(objective, OBJECTIVE_LENGTH),
      ...(goal?.criteria.map(({ type, text }) => `- ${type === 'check' ? 'Must succeed: ' : ''}${text}`) ??
        []),
    ],
    'What I said since': said.slice(-LATER_MESSAGES).map(listed),
    'What I had not yet been able to send': outbox
      .filter(({ from }) => !from)
      .map(({ text }) => listed(text)),
    'Its plan': steps.map(({ status, text }) => `- [${status === 'done' ? 'x' : ' '}] ${text}`),
    'Summary, in its own last words': words
      .slice(-LAST_WORDS)
      .map((text) => fenced(elide(text, QUOTED_LENGTH))),
    'State of the diff': files ? diffState(files) : [],
  };
  return Object.entries(sections).flatMap(([title, lines]) =>
    lines.length > 0 ? [`## ${title}\n${lines.join('\n')}`] : [],
  );
}

function listed(text: string): string {
  return `- ${elide(text, QUOTED_LENGTH).replaceAll('\n', '\n  ')}`;
}

function diffState(files: DiffFile[]): string[] {
  if (files.length === 0) return ['Nothing has changed yet.'];
  const lines = files.slice(0, LISTED_FILES).map(({ path, movedTo, change, added, removed }) => {
    const name = movedTo ? `${path} → ${movedTo}` : path;
    return `- ${name} (${{ add: 'new, ', delete: 'deleted, ', update: '' }[change]}+${added} −${removed})`;
  });
  return files.length > LISTED_FILES ? [...lines, `- and ${files.length - LISTED_FILES} more`] : lines;
}
