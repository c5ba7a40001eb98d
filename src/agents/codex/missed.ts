import type { ItemContent } from '../../model/item.ts';
import type { OpenOptions } from '../contract.ts';
import { messageItemId } from './items.ts';
import type { Turn } from './protocol.ts';
import type { Rpc } from './rpc.ts';
import { itemsOf, turnsOf } from './stored.ts';
import { asideKey, type ThreadListener } from './thread.ts';

const MOST_ITEMS = 2000;

/** Repeats the turns of a watched thread that came before `latest`, back to what the transcript has. */
export async function repeatMissed(
  rpc: Rpc,
  threadId: string,
  latest: Turn,
  { knownUntil = 0, unconfirmed }: OpenOptions,
  listener: ThreadListener,
): Promise<void> {
  const { emit } = listener;
  const items: ItemContent[] = [];
  let isEarlier = false;
  for await (const turn of turnsOf(rpc, threadId)) {
    if (!isEarlier) {
      isEarlier = turn.id === latest.id;
      continue;
    }
    // Codex keeps whole seconds.
    if (turn.completedAt && (turn.completedAt + 1) * 1000 < knownUntil) break;
    if (items.length >= MOST_ITEMS) {
      emit({ type: 'warning', text: 'Earlier turns are left out here. The agent still has them.' });
      break;
    }
    items.unshift(...itemsOf(turn));
    // The message that began the next turn has answered them.
    for (const { id } of turn.items.filter(({ questions }) => questions))
      emit({ type: 'request-closed', key: asideKey(id) });
  }
  for (const item of items) {
    emit({ type: 'item', item });
    const message = unconfirmed.find((id) => messageItemId(id) === item.id);
    if (message) listener.echoed(message);
  }
}
