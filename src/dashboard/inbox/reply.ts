import { type Question, questionsOf, type Request } from '../../model/request.ts';
import { createEditor, type Editor } from '../../terminal/editor/editor.ts';
import type { Change } from '../change.ts';
import type { View } from '../view.ts';
import { requestKey } from './inbox.ts';

/** What the person has said to a request so far. It outlasts leaving the bar, and a call that fails. */
export interface Reply {
  /** For the questions before the current one. */
  answers: string[][];
  /** For the current question, if it takes several. */
  ticked: string[];
  answer: Editor;
  reason: Editor;
}

const NO_REPLY: Reply = { answers: [], ticked: [], answer: createEditor(), reason: createEditor() };

export function replyTo(view: View, request: Request): Reply {
  return view.replies[requestKey(request)] ?? NO_REPLY;
}

export function withReply(view: View, request: Request, reply: Reply): Change {
  return { replies: { ...view.replies, [requestKey(request)]: reply } };
}

export function currentQuestion(request: Request, reply: Reply): Question | undefined {
  return questionsOf(request)[reply.answers.length];
}

/** At the start of the question that follows these answers. */
export function afterAnswers(reply: Reply, answers: string[][]): Reply {
  return { ...NO_REPLY, reason: reply.reason, answers };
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
