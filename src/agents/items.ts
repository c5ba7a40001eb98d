/** The items that every adapter builds in the same way. */
import type { ItemContent, ItemStatus, NoticeLevel, PlanStep } from '../model/item.ts';

export interface Subagent {
  name: string;
  /** The sub-agent that started it, or null for the session itself. */
  parent: string | null;
}

export function subagentItem(id: string, { name, parent }: Subagent, status: ItemStatus): ItemContent {
  return { kind: 'subagent', id, subagent: parent, status, text: name };
}

export function noticeItem(id: string, level: NoticeLevel, text: string): ItemContent {
  return { kind: 'notice', id, subagent: null, status: 'done', level, text };
}

/** From an agent's word for how far a step of its checklist has come. */
export function stepStatus(word: string): PlanStep['status'] {
  if (word === 'completed') return 'done';
  return word === 'in_progress' || word === 'inProgress' ? 'running' : 'pending';
}
