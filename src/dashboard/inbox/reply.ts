import { type Question, questionsOf, type Request } from '../../model/request.ts';
import { createEditor, type Editor } from '../../terminal/editor/editor.ts';
import type { Change } from '../change.ts';
import type { GrantForm } from '../grants/grant-form.ts';
import type { View } from '../view.ts';
import { draftOf, withDraft } from '../writing/drafts.ts';
import { requestKey } from './inbox.ts';

/** What the person has said to a request so far. It outlasts leaving the bar, and a call that fails. */
export interface Reply {
  /** For the questions before the current one. */
  answers: string[][];
  /** For the current question, if it takes several. */
  ticked: string[];
  /** An answer that must not be stored. Any other typed text is a draft. */
  secret: Editor;
  /** The form of a grant for it, as it was left. */
  grantForm: GrantForm | null;
}

const NO_REPLY: Reply = { answers: [], ticked: [], secret: createEditor(), grantForm: null };

export function replyTo(view: View, request: Request): Reply {
  return view.replies[requestKey(request)] ?? NO_REPLY;
}

export function withReply(view: View, request: Request, reply: Reply): Change {
  return { replies: { ...view.replies, [requestKey(request)]: reply } };
}

const REPLY_DRAFT = /^reply (.+) \S+$/;

/** The key of the draft that holds a reason, or the typed answer to the question with this index. */
export function replyDraft(key: string, part: 'reason' | number): string {
  return `reply ${key} ${part}`;
}

/** The `requestKey` in a draft's key, if it is that of a reply. */
export function requestOfDraft(key: string): string | undefined {
  return REPLY_DRAFT.exec(key)?.[1];
}

/** The editor of a reason or an answer, wherever it is kept. */
export function replyEditor(view: View, request: Request, writing: 'reason' | 'answer') {
  const reply = replyTo(view, request);
  if (writing === 'answer' && currentQuestion(request, reply)?.secret) {
    const set = (secret: Editor) => withReply(view, request, { ...reply, secret });
    return { editor: reply.secret, set, secret: true };
  }
  const key = replyDraft(requestKey(request), writing === 'reason' ? writing : reply.answers.length);
  return { editor: draftOf(view, key), set: (editor: Editor) => withDraft(view, key, editor), secret: false };
}

export function currentQuestion(request: Request, reply: Reply): Question | undefined {
  return questionsOf(request)[reply.answers.length];
}

/** At the start of the question that follows these answers. */
export function afterAnswers(answers: string[][]): Reply {
  return { ...NO_REPLY, answers };
}

export function toggled(reply: Reply, value: string): Reply {
  const { ticked } = reply;
  return {
    ...reply,
    ticked: ticked.includes(value) ? ticked.filter((other) => other !== value) : [...ticked, value],
  };
}

/** One digit is one key, so the options past this one are picked by typing their number. */
export const DIGIT_OPTIONS = 9;

export function takesTyping({ typed, options }: Question): boolean {
  return typed !== 'nothing' || options.length > DIGIT_OPTIONS;
}

/** The option that a typed number stands for, or else the text itself. */
export function typedValue({ typed, options }: Question, text: string): string {
  const namesOptions = options.length > DIGIT_OPTIONS && (typed === 'nothing' || typed === 'text');
  return (namesOptions && /^\d+$/.test(text) ? options[Number(text) - 1]?.label : undefined) ?? text;
}
