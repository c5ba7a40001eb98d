/** The one line that says what a session is doing. */

import { callTitle } from '../../model/call-wording.ts';
import type { ItemContent } from '../../model/item.ts';
import { ACTIVITY_LENGTH } from '../../model/last-words.ts';
import { plainFirstLine } from '../../model/prose.ts';
import type { Step } from './step.ts';

const TOOLS: ItemContent['kind'][] = ['command', 'edit', 'tool', 'subagent'];

export function showItem(step: Step, item: ItemContent): void {
  if (step.session.watch?.runaways?.includes(item.id)) return;
  if (item.kind === 'message' && isOnRecordAsReeves(step, item.id)) return;
  step.items.push(item);
  const activity = step.session.turn && !item.subagent ? activityOf(item, step.session.cwd) : null;
  if (activity) step.update({ activity });
  if (!item.subagent) noteInTurn(step, item);
}

/** A watched agent repeats each message, and takes all of them for the person's. */
function isOnRecordAsReeves(step: Step, id: string): boolean {
  const known = step.around.storedItem(id);
  return known?.kind === 'message' && known.from !== undefined;
}

function noteInTurn(step: Step, { kind, id, status }: ItemContent): void {
  const { turn } = step.session;
  if (!turn) return;
  if (kind === 'text') step.update({ turn: { ...turn, answer: id } });
  if (!TOOLS.includes(kind)) return;
  // A command that ends in the background takes nothing from the words that came after it.
  const isNew = status === 'running' && !step.around.runningItems.some((item) => item.id === id);
  step.update({ turn: { ...turn, usedTool: true, answer: isNew ? undefined : turn.answer } });
}

function firstLineOf(text: string): { line: string; prose: string } {
  const [line = ''] = text.trimStart().slice(0, ACTIVITY_LENGTH).split('\n');
  return { line, prose: plainFirstLine(text).slice(0, ACTIVITY_LENGTH) };
}

function activityOf(item: ItemContent, cwd: string): string | null {
  const title = callTitle(item, cwd);
  if (title && (item.status === 'running' || item.status === 'done')) return firstLineOf(title).line;
  const { line, prose } = firstLineOf(item.text);
  const isRunning = item.status === 'running';
  switch (item.kind) {
    case 'text':
      return isRunning || !prose ? 'Writing' : `Said: ${prose}`;
    case 'reasoning':
      return prose || 'Thinking';
    case 'command':
      return isRunning ? `$ ${line}` : 'Working';
    case 'edit':
      return isRunning ? 'Editing' : 'Working';
    case 'tool':
      return isRunning ? `Using ${line}` : 'Working';
    case 'plan':
      return item.steps.find(({ status }) => status === 'running')?.text.slice(0, ACTIVITY_LENGTH) ?? null;
    default:
      return null;
  }
}
