import { StoredItems } from '../stored-items.ts';
import { failureOf, outcomeOf } from './failures.ts';
import type { Directories } from './items.ts';
import { modelId } from './models.ts';
import { isSteer } from './prompts.ts';
import type { Message, ToolPart } from './protocol.ts';
import { Thread } from './thread.ts';

export function readStored(sessionID: string, messages: Message[], directories: Directories) {
  const items = new StoredItems();
  const thread = new Thread(sessionID, null, { ...directories, emit: items.emit });
  let model: string | null = null;

  for (const { info, parts } of messages) {
    if (info.role === 'user') {
      const words = parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : []));
      items.message(info.id, words.join('\n'), isSteer(info) ? 'steer' : 'follow-up');
      continue;
    }
    thread.forgetTurn();
    thread.takeReply(info);
    for (const part of parts) {
      if (part.type === 'tool' && part.tool === 'task') addSubagent(items, part);
      if (!('text' in part) || part.text) thread.takePart(part);
    }
    const outcome = outcomeOf(failureOf(info));
    if (outcome.status === 'failed') items.notice(info.id, 'error', outcome.reason);
    else if (info.summary && !info.error) items.notice(info.id, 'info', 'The context was compacted.');
    if (!info.summary) model = modelId(info);
  }
  return { items: items.finished(), model };
}

function addSubagent(items: StoredItems, { state: { metadata, input, status } }: ToolPart): void {
  const { sessionId: id } = metadata;
  if (typeof id !== 'string') return;
  const text = typeof input.description === 'string' ? input.description : 'sub-agent';
  const ended = status === 'completed' ? 'done' : status === 'error' ? 'failed' : 'running';
  items.add({ kind: 'subagent', id, subagent: null, status: ended, text });
}
