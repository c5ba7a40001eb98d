/** How an agent's answer closes, told from its text alone: no model is asked. */

import { withoutEmphasis } from './emphasis.ts';
import { withoutPrivateMarks } from './private-marks.ts';

export interface LastWords {
  /** One line for a session's activity. Not yet cleaned. */
  activity: string;
  isQuestion: boolean;
}

/** A sentence, or a whole heading, list item, table row or line of code. */
interface Phrase {
  kind: 'sentence' | 'heading' | 'item' | 'code';
  text: string;
  /** Phrases of one paragraph share it. */
  block: number;
}

export const ACTIVITY_LENGTH = 200;
/** About what a row shows. */
const ROW_LENGTH = 60;
const LAST_LINES = 60;
const LINE_LENGTH = 2000;
/** How many sentences may follow a question, such as a recommendation. */
const REMARKS = 2;

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^#{1,6}\s+/;
const ITEM = /^(?:[-*+•]|\(?(?:\d{1,3}|[A-Za-z])\)|\d{1,3}\.|[A-Z]\.)\s+(?:\[[ x]\]\s+)?/;
const TABLE_OR_JSON = /^(?:\||\[?\{|"[^"]*":)/;
const LITERAL = /`[^`]*`|\bhttps?:\/\/\S*[^\s.,?!)]/g;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs))[.!?؟]["'”’)]*\s+|[。！？][」』）]*\s*/g;
const QUESTION_MARK = /[?？؟][!！"'”’)）」』]*$/u;
const LEADS_TO_OPTIONS = /^(?:which|should I|shall I|do you|would you)\b.*[:：]$/i;
/** Tells a question to the person from one that the agent goes on to answer. */
const ADDRESSED = /\b(?:you|your|I|me|we|which|or)\b/i;
/** Closings that ask for nothing, and say nothing of the work. */
const COURTESIES = [
  /^(?:just |please )?(?:let me know|tell me if|feel free|happy to|glad to)\b(?! (?:which|what you|how|whether))/i,
  /^hope (?:this|that) helps/i,
  /^if you(?:'d| would)? (?:like|want|need)\b/i,
  /^(?:(?:is there|do you need|need|can I help(?: you)? with) )?anything else\b/i,
  /^(?:any (?:other |more )?questions|does that help|what else can I)/i,
  /^(?:would you|do you|want me|should I|shall I)\b.*(?:\balso\b.*|\b(?:too|as well))\?$/i,
];

export function lastWordsOf(answer: string): LastWords {
  const all = phrasesOf(withoutPrivateMarks(answer));
  const phrases = all.filter(({ text }) => !COURTESIES.some((courtesy) => courtesy.test(text)));
  const question = closingQuestion(phrases);
  const words = plain(question?.text ?? closingStatement(phrases) ?? all.at(-1)?.text ?? '');
  const activity = question ? `Asks: ${words}` : asAgentsWords(words);
  return { activity: activity.slice(0, ACTIVITY_LENGTH), isQuestion: question !== undefined };
}

/** Version 0.1.0 called every turn that ended "Done", before a line of its answer. */
export function withoutFalseDone(activity: string): string {
  return activity === 'Done' ? asAgentsWords('') : activity.replace(/^Done: /, 'Said: ');
}

/** Only Reeve says that work is done, so an agent's own claim is marked as that. */
function asAgentsWords(words: string): string {
  if (words === '') return 'Ended without an answer';
  return /^\W*done\b/i.test(words) ? `Said: ${words}` : words;
}

function closingQuestion(phrases: Phrase[]): Phrase | undefined {
  let remarks = 0;
  for (const phrase of phrases.toReversed()) {
    const { kind, text } = phrase;
    if (kind === 'code') continue;
    const isLast = phrase === phrases.at(-1);
    const speaksToPerson = isLast || (kind === 'sentence' && remarks === 0) || ADDRESSED.test(text);
    if (speaksToPerson && (QUESTION_MARK.test(masked(text)) || LEADS_TO_OPTIONS.test(text))) return phrase;
    if (kind === 'sentence') remarks += 1;
    if (kind === 'heading' || remarks > REMARKS) break;
  }
  return undefined;
}

/** The last sentence, with as many before it as a row has room for. */
function closingStatement(phrases: Phrase[]): string | undefined {
  const last = phrases.findLast(standsAlone) ?? phrases.findLast(({ kind }) => kind === 'item');
  if (!last) return undefined;
  let words = last.text;
  for (const { block, text } of phrases.slice(0, phrases.indexOf(last)).toReversed()) {
    if (block !== last.block || text.length + words.length >= ROW_LENGTH) break;
    words = `${text} ${words}`;
  }
  return words;
}

/** Not a lead-in such as "Here is what I did:", nor an item such as a file's name. */
function standsAlone({ kind, text }: Phrase): boolean {
  if (/[:：]$/.test(text)) return false;
  return kind === 'sentence' || (kind === 'item' && /^\p{Lu}\S* \S+ \S/u.test(text));
}

function phrasesOf(answer: string): Phrase[] {
  return blocksOf(answer).flatMap(({ kind, text }, block) =>
    (kind === 'sentence' ? sentencesOf(text) : [text]).map((part) => ({ kind, text: part, block })),
  );
}

/** By lines, since this runs inside a step and a whole Markdown parser can take long on odd text. */
function blocksOf(answer: string): Omit<Phrase, 'block'>[] {
  const blocks: Omit<Phrase, 'block'>[] = [];
  const lines = answer.trimEnd().split('\n');
  let fence: string | undefined;
  let open: Omit<Phrase, 'block'> | undefined;
  for (const [index, line] of lines.entries()) {
    const mark = FENCE.exec(line)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark;
    if (index < lines.length - LAST_LINES) continue;
    const text = withoutMarkup(line.slice(-LINE_LENGTH).trim());
    if (mark || !/[\p{L}\p{N}]/u.test(text)) open = undefined;
    else if (fence || TABLE_OR_JSON.test(text)) {
      blocks.push({ kind: 'code', text: line.trim().slice(0, LINE_LENGTH) });
      open = undefined;
    } else if (HEADING.test(text)) {
      blocks.push({ kind: 'heading', text: text.replace(HEADING, '') });
      open = undefined;
    } else if (ITEM.test(text)) {
      open = { kind: 'item', text: text.replace(ITEM, '') };
      blocks.push(open);
    } else if (open && (open.kind === 'item' ? /^\s/ : /^\p{Ll}/u).test(line)) {
      // A line that was only wrapped.
      open.text = `${open.text} ${text}`.slice(-LINE_LENGTH);
    } else {
      open = { kind: 'sentence', text };
      blocks.push(open);
    }
  }
  return blocks;
}

function withoutMarkup(line: string): string {
  return withoutEmphasis(line.replace(/^(?:>\s*)+/, '')).replace(
    /(?<![\w)\]])!?\[([^[\]]*)\]\([^()\s]*\)/g,
    '$1',
  );
}

function sentencesOf(text: string): string[] {
  const ends = [...masked(text).matchAll(SENTENCE_END)].map((end) => end.index + end[0].length);
  return [0, ...ends].map((start, index) => text.slice(start, ends[index]).trim()).filter(Boolean);
}

/** Of the same length, without the punctuation of code and addresses. */
function masked(text: string): string {
  return text.replace(LITERAL, (literal) => 'x'.repeat(literal.length));
}

function plain(text: string): string {
  return text.replaceAll('`', '');
}
