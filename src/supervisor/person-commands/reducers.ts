/** A command of the person's, from Enter to its end. None of this touches the agent or its turn. */
import type { ItemContent } from '../../model/item.ts';
import { Problem } from '../../model/problem.ts';
import type { Step } from '../step/step.ts';

export type CommandItem = Extract<ItemContent, { kind: 'command' }>;

export function commandItem(id: string, text: string): CommandItem {
  const unfinished = { status: 'running', output: '', exitCode: null, durationMs: null } as const;
  return { ...unfinished, kind: 'command', id, subagent: null, text, byPerson: true };
}

export function beginCommand(step: Step, item: CommandItem): void {
  const { untold = [] } = step.session;
  step.update({ untold: [...untold, { item: item.id, isRunning: true }] });
  step.items.push(item);
}

/** Without an `output`, the item keeps what it has streamed. */
export function endCommand(step: Step, id: string, end: Partial<CommandItem>): void {
  const { untold = [] } = step.session;
  step.update({
    untold: untold.map((each) => (each.item === id ? { ...each, isRunning: false } : each)),
  });
  const stored = step.around.storedItem(id);
  if (stored) step.items.push({ ...commandItem(id, stored.text), status: 'interrupted', ...end });
}

export function stopCommands(step: Step): void {
  const running = step.session.untold?.filter(({ isRunning }) => isRunning) ?? [];
  if (running.length === 0) throw new Problem('conflict', 'No command of yours is running there.');
  for (const { item } of running) endCommand(step, item, {});
}
