import type { ItemContent } from '../../model/item.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import { isGuarded } from './policy/reach.ts';
import { ranAway } from './policy/runaway.ts';

const WHITESPACE_LIMIT = 2048;
const PROSE: ItemContent['kind'][] = ['text', 'reasoning', 'plan'];

interface Measure {
  length: number;
  /** The unbroken whitespace at its end. Null unless it is a structured answer. */
  blank: number | null;
}

/** Measures what the model writes as it arrives. The output of commands and tools is bounded elsewhere. */
export const outputLimit = defineJob(
  'output-limit',
  ({ session }) => session.turn && isGuarded(session) && { key: session.turn.id, start: measureOutput },
);

function measureOutput(job: Job): void {
  const { live } = job;
  const limit = live.record.session.turn?.limits?.outputLimit ?? null;
  const measures = new Map<string, Measure>();

  function takeItem(item: ItemContent): void {
    const { turn, watch } = live.record.session;
    if (!PROSE.includes(item.kind) || watch?.runaways?.includes(item.id)) return;
    const isAnswer = turn?.structured && item.kind === 'text' && !item.subagent;
    const measure = { length: 0, blank: isAnswer ? 0 : null };
    const fault = add(measure, item.text, limit);
    if (fault || item.status !== 'running') measures.delete(item.id);
    // An item that is reported again without its text keeps what it has streamed.
    else if (item.text || !measures.has(item.id)) measures.set(item.id, measure);
    if (fault) job.apply((step) => ranAway(step, item, fault));
  }

  function takeDelta(id: string, text: string): void {
    const measure = measures.get(id);
    const fault = measure && add(measure, text, limit);
    if (!fault) return;
    measures.delete(id);
    job.apply((step) => {
      const item = step.around.runningItems.find((running) => running.id === id);
      if (item) ranAway(step, { ...item, text: item.text + text }, fault);
    });
  }

  job.hear((event) => {
    if (event.type === 'delta') takeDelta(event.item, event.text);
    else if (event.type === 'item') takeItem(event.item);
  });
  // After a restart, an item may go on streaming without being announced again.
  for (const item of live.services.transcripts.running(live.record.session.id)) takeItem(item);
}

/** Returns what is wrong with the text once this is added to it. */
function add(measure: Measure, text: string, limit: number | null): string | undefined {
  measure.length += text.length;
  if (limit && measure.length > limit)
    return `The output ran away: one text passed ${limit.toLocaleString('en-US')} characters.`;
  if (measure.blank === null) return undefined;
  for (const [index, gap] of text.split(/\S+/).entries()) {
    measure.blank = gap.length + (index === 0 ? measure.blank : 0);
    if (measure.blank >= WHITESPACE_LIMIT)
      return 'The output ran away: the answer had 2 KiB of unbroken whitespace.';
  }
  return undefined;
}
