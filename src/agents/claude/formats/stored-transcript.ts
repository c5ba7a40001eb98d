import { z } from 'zod';
import { StoredItems } from '../../stored-items.ts';
import { blocksOf, Said } from './protocol.ts';
import { entriesOf } from './stored.ts';
import { Entry, SYNTHETIC, textsOf, wordsOf } from './stored-entries.ts';
import { Transcript } from './transcript.ts';

const Delegated = z.object({ agentId: z.string(), description: z.string().optional() });

/** They only steer Claude Code, which stores them as messages. */
const HOUSEKEEPING = /^\/(exit|quit|compact)\b/;

/** A stored conversation in the order in which it happened, with what was later compacted or rewound. */
export async function readStored(file: string, cwd: string) {
  const items = new StoredItems();
  const transcript = new Transcript(cwd, items.emit);
  const seen = new Set<string>();
  let model: string | null = null;

  for await (const json of entriesOf(file)) {
    const entry = Entry.safeParse(json).data;
    if (!entry || entry.isSidechain || seen.has(entry.uuid)) continue;
    const { uuid, message } = entry;
    seen.add(uuid);
    const words = wordsOf(entry);
    if (!HOUSEKEEPING.test(words)) items.message(uuid, words, entry.attachment ? 'steer' : 'follow-up');
    if (entry.subtype === 'compact_boundary') items.notice(uuid, 'info', 'The context was compacted.');
    if (entry.isApiErrorMessage) items.notice(uuid, 'error', textsOf(message?.content ?? '').join('\n'));

    const said = message?.model === SYNTHETIC ? undefined : Said.safeParse(json).data;
    if (said?.type === 'assistant') {
      model = entry.requestedModel ?? message?.model ?? model;
      transcript.add(said);
    } else if (said) {
      transcript.add({ ...said, tool_use_result: entry.toolUseResult });
      addUnheard(items, said, entry.toolUseResult);
    }
  }
  return { items: items.finished(), model };
}

/** Sub-agents and the ends of background commands are events of a running Claude Code, and are not stored. */
function addUnheard(items: StoredItems, said: Said, details: unknown): void {
  for (const block of blocksOf(said)) if (block?.type === 'tool_result') items.end(block.tool_use_id, 'done');
  const { agentId: id, description: text = 'sub-agent' } = Delegated.safeParse(details).data ?? {};
  if (id) items.add({ kind: 'subagent', id, subagent: null, status: 'done', text });
}
