import { type Question, questionsOf, type Request } from '../../model/request.ts';
import { createEditor, type Editor } from '../../terminal/editor/editor.ts';
import type { Change } from '../core/change.ts';
import type { Field } from '../core/page.ts';
import { recordsOf, type Scene } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { draftField } from '../writing/drafts.ts';
import { requestKey } from './inbox.ts';

declare module '../core/view.ts' {
  interface View {
    /** Answers in the making, by `requestKey`. */
    replies: Readonly<Record<string, RequestReply>>;
  }
}

/** What the person has said to a request so far. It outlasts leaving the bar, and a call that fails. */
export interface RequestReply {
  /** For the questions before the current one. */
  answers: string[][];
  /** For the current question, if it takes several. */
  ticked: string[];
  /** An answer that must not be stored. Any other typed text is a draft. */
  secret: Editor;
}

const NO_REPLY: RequestReply = { answers: [], ticked: [], secret: createEditor() };

export function replyTo(view: View, request: Request): RequestReply {
  return view.replies[requestKey(request)] ?? NO_REPLY;
}

export function withReply(view: View, request: Request, reply: RequestReply): Change {
  return { replies: { ...view.replies, [requestKey(request)]: reply } };
}

const REPLY_DRAFT = /^reply (.+) \S+$/;

/** The key of the draft that holds a reason, or the typed answer to the question with this index. */
export function replyDraft(key: string, part: 'reason' | 'command' | number): string {
  return `reply ${key} ${part}`;
}

/** The `requestKey` in a draft's key, if it is that of a reply. */
export function requestOfDraft(key: string): string | undefined {
  return REPLY_DRAFT.exec(key)?.[1];
}

/** The editor of a reason, an answer or an edited command, wherever it is kept. */
export function replyEditor(view: View, request: Request, writing: 'reason' | 'answer' | 'command'): Field {
  const reply = replyTo(view, request);
  if (writing === 'answer' && currentQuestion(request, reply)?.secret) {
    const set = (secret: Editor) => withReply(view, request, { ...reply, secret });
    return { editor: reply.secret, set, secret: true };
  }
  return draftField(
    view,
    replyDraft(requestKey(request), writing === 'answer' ? reply.answers.length : writing),
  );
}

export function currentQuestion(request: Request, reply: RequestReply): Question | undefined {
  return questionsOf(request)[reply.answers.length];
}

/** At the start of the question that follows these answers. */
export function afterAnswers(answers: string[][]): RequestReply {
  return { ...NO_REPLY, answers };
}

export function toggled(reply: RequestReply, value: string): RequestReply {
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

export function forgetClosed(scene: Scene): Change {
  const { decided, apart, replies } = scene.view;
  const known = [...decided, ...apart, ...Object.keys(replies)];
  if (known.length === 0) return {};
  const open = openKeys(scene);
  if (known.every((key) => open.has(key))) return {};
  return {
    decided: decided.filter((key) => open.has(key)),
    apart: apart.filter((key) => open.has(key)),
    replies: Object.fromEntries(Object.entries(replies).filter(([key]) => open.has(key))),
  };
}

export function openKeys(scene: Scene): Set<string> {
  return new Set(recordsOf(scene).flatMap(({ requests }) => requests.map(requestKey)));
}
