/** What the agent is told about its goal, and how its word on it is read. */

import { fenced } from '../../../model/fenced.ts';
import { describeExit } from '../../../model/format.ts';
import { type Criterion, type CriterionResult, type Goal, Report } from '../../../model/goal.ts';

const HOW_TO_END = `End every turn with one of these as its last line:
GOAL: done
GOAL: blocked: <what you need from a person>
GOAL: continue`;

const STATED = 'You are working on this goal.';
const NEXT_MESSAGE = 'The next message follows.';

/** The message that starts each of the goal's own turns. */
export function continuationOf(goal: Goal): string {
  const opening =
    goal.turns === 0 ? 'Work on this goal until it is met.' : 'The goal is not met yet. Go on with it.';
  return [opening, ...terms(goal), ...evidence(goal), HOW_TO_END].join('\n\n');
}

/** Goes in front of someone else's message, for an agent that has not heard the goal or may have lost it. */
export function restated(goal: Goal, text: string): string {
  return [STATED, ...terms(goal), HOW_TO_END, NEXT_MESSAGE, text].join('\n\n');
}

/** What is left of a message that the agent has stored, without what a goal wrote. */
export function withoutBrief(text: string): string {
  if (!text.startsWith(STATED)) return text.endsWith(HOW_TO_END) ? '' : text;
  const end = `${HOW_TO_END}\n\n${NEXT_MESSAGE}\n\n`;
  return text.includes(end) ? text.slice(text.indexOf(end) + end.length) : text;
}

function terms({ objective, criteria }: Goal): string[] {
  const list = ['It is met when all of these hold, which Reeve checks by itself:', ...criteria.map(describe)];
  return [`Objective: ${objective}`, ...(criteria.length > 0 ? [list.join('\n')] : [])];
}

function describe({ type, text }: Criterion): string {
  return type === 'check' ? `- This command succeeds: ${text}` : `- ${text}`;
}

function evidence({ criteria, results, report }: Goal): string[] {
  const failed = results.filter(({ passed }) => !passed);
  if (failed.length === 0)
    return results.length > 0 ? ['The checks passed last time. If the objective is met too, say so.'] : [];
  const details = failed.flatMap((result) => {
    const criterion = criteria[result.criterion];
    return criterion ? [`${headline(criterion, result)}\n${fenced(result.evidence || '(no output)')}`] : [];
  });
  return report === 'done' ? ['You said that it was done, but:', ...details] : details;
}

function headline({ type, text }: Criterion, { exitCode }: CriterionResult): string {
  if (type === 'statement') return `A reviewer found that this does not hold: ${text}`;
  return `This check ${describeExit(exitCode)}: ${text}`;
}

const MARKED = /(?:^|[.!] )(?:goal|status) ?: ?(done|blocked|continue)\b(?!\?)[ .:,;!–—-]*(.*)$/i;
const BARE = /(?:^|[.!] )(done|continue|blocked)[.!]?$|^(blocked) ?: ?(.*)$/i;
const LONGEST_LINE = 1000;

/** Only the last line counts, so that a word in passing, or a quotation of the brief, does not. */
export function readReport(answer = ''): { report: Report | null; said: string } {
  const lastLine = answer.trimEnd().slice(answer.trimEnd().lastIndexOf('\n') + 1);
  const line = lastLine.slice(0, LONGEST_LINE).replace(/[*`]|^[\s#>_[-]+|[_\]]+$/g, '');
  const [, word, said = ''] = (MARKED.exec(line) ?? BARE.exec(line) ?? []).filter(
    (part) => part !== undefined,
  );
  return { report: Report.safeParse(word?.toLowerCase()).data ?? null, said };
}
