/** What adapters share for reading stored conversations. */

import { elideItem, type ItemContent, type NoticeLevel } from '../model/item.ts';
import { LIMITS } from '../model/limits.ts';
import type { MessageMode } from '../model/message.ts';
import { type Emit, SIDE_CALL_NAMES } from './contract.ts';
import { noticeItem } from './items.ts';

/** Whether a conversation of this name is one that Reeve holds beside a session. */
export function isNameOfSideCall(name: string): boolean {
  return Object.values(SIDE_CALL_NAMES).includes(name);
}

/** Collects what an adapter's live translation makes of a stored conversation. */
export class StoredItems {
  private readonly byId = new Map<string, ItemContent>();

  readonly emit: Emit = (event) => {
    if (event.type === 'item') this.add(event.item);
  };

  add(item: ItemContent): void {
    this.byId.set(item.id, elideItem(item, LIMITS.itemLength));
  }

  message(id: string, text: string, mode: MessageMode): void {
    if (text) this.add({ kind: 'message', id, subagent: null, status: 'done', text, mode });
  }

  notice(id: string, level: NoticeLevel, text: string): void {
    if (text) this.add(noticeItem(id, level, text));
  }

  /** For an item that is still running, and is known to have had this end. */
  end(id: string, status: 'done' | 'failed'): void {
    const item = this.byId.get(id);
    if (item?.status === 'running') this.byId.set(id, { ...item, status });
  }

  /** What has no end on record was cut off. */
  finished(): ItemContent[] {
    return [...this.byId.values()].map((item) =>
      item.status === 'running' ? { ...item, status: 'interrupted' } : item,
    );
  }
}
