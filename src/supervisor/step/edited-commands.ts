/** A command that the person has edited before approving it. The agent's own record keeps what the model wrote. */
import { whyNotEditable } from '../../model/command-edit.ts';
import { type Decision, editedCommand } from '../../model/decision.ts';
import { fenced } from '../../model/fenced.ts';
import { elide, type ItemContent } from '../../model/item.ts';
import { Problem } from '../../model/problem.ts';
import type { Request } from '../../model/request.ts';
import type { Session } from '../../model/session.ts';
import type { Step } from './step.ts';

const REMEMBERED = 10;
const TOLD_LENGTH = 10_000;

/** Returns the decision to carry out. Throws if the edit may not run, and the request then stays open. */
export function takeEdit(step: Step, request: Request, decision: Decision): Decision {
  const command = editedCommand(decision);
  if (command === undefined) return decision;
  if (request.kind === 'command' && command === request.command) return { type: 'approve' };
  const fault = whyNotEditable(step.session, request);
  if (fault) throw new Problem('usage', fault);
  if (command.trim() === '' || command.includes('\0'))
    throw new Problem('usage', 'The edited command is empty, or is not text. Type one, or deny the request.');
  if (request.kind === 'command') step.tell({ type: 'command-edited', request: { ...request, command } });

  const { item } = request;
  if (item === undefined) return decision;
  const earlier = step.session.editedCommands?.filter((edit) => edit.item !== item) ?? [];
  step.update({ editedCommands: [...earlier, { item, command }].slice(-REMEMBERED) });
  const shown = step.around.runningItems.find(({ id }) => id === item);
  if (shown) step.items.push(asItRuns(step.session, shown));
  if (shown && !shown.subagent) step.update({ activity: 'Working' });
  return decision;
}

export function asItRuns({ editedCommands }: Session, item: ItemContent): ItemContent {
  const edit = editedCommands?.find((each) => each.item === item.id);
  return edit && item.kind === 'command' ? { ...item, text: edit.command, retrievals: undefined } : item;
}

/** For the model, which would otherwise take the result for that of its own command. */
export function describeEdit({ subagent, command }: Request & { kind: 'command' }, edited: string): string {
  const quote = (text: string) => fenced(elide(text, TOLD_LENGTH), 'sh');
  const whose = subagent ? `the command of your sub-agent ${subagent}` : 'your command';
  return `I edited ${whose} before approving it. In place of\n${quote(command)}\nthe result is that of\n${quote(edited)}`;
}
