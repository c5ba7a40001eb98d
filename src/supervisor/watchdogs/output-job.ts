import type { AgentEvent } from '../../agents/contract.ts';
import type { ItemContent } from '../../model/item.ts';
import type { Attendant, LiveSession, Services } from '../runtime/live-session.ts';
import { ranAway } from './policy/runaway.ts';

const WHITESPACE_LIMIT = 2048;
const PROSE: ItemContent['kind'][] = ['text', 'reasoning', 'plan'];

interface Measure {
  length: number;
  /** The unbroken whitespace at its end. Null unless it is a structured answer. */
  blank: number | null;
}

/** Measures what the model writes as it arrives. The output of commands and tools is bounded elsewhere. */
export class OutputAttendant implements Attendant {
  private readonly measures = new Map<string, Measure>();
  private turn: { startedAt: number; limit: number | null } | undefined;

  constructor(
    private readonly live: LiveSession,
    private readonly deps: Services,
  ) {}

  sync(): void {
    const { id, turn } = this.live.record.session;
    if (turn?.startedAt === this.turn?.startedAt) return;
    this.stop();
    if (!turn) return;
    this.turn = { startedAt: turn.startedAt, limit: this.deps.catalog.watchdogs().outputLimit };
    // After a restart, an item may go on streaming without being announced again.
    for (const item of this.deps.transcripts.running(id)) this.takeItem(item);
  }

  hear(event: AgentEvent): void {
    if (event.type === 'delta') this.takeDelta(event.item, event.text);
    else if (event.type === 'item') this.takeItem(event.item);
  }

  stop(): void {
    this.measures.clear();
    this.turn = undefined;
  }

  private takeItem(item: ItemContent): void {
    const { turn, watch, elsewhere } = this.live.record.session;
    if (!turn || elsewhere || !PROSE.includes(item.kind) || watch?.runaways?.includes(item.id)) return;
    const isAnswer = turn.structured && item.kind === 'text' && !item.subagent;
    const measure = { length: 0, blank: isAnswer ? 0 : null };
    const fault = this.add(measure, item.text);
    if (fault || item.status !== 'running') this.measures.delete(item.id);
    // An item that is reported again without its text keeps what it has streamed.
    else if (item.text || !this.measures.has(item.id)) this.measures.set(item.id, measure);
    if (fault) this.live.applyInTurn((step) => ranAway(step, item, fault));
  }

  private takeDelta(id: string, text: string): void {
    const measure = this.measures.get(id);
    const fault = measure && this.add(measure, text);
    if (!fault) return;
    this.measures.delete(id);
    this.live.applyInTurn((step) => {
      const item = step.around.runningItems.find((running) => running.id === id);
      if (item) ranAway(step, { ...item, text: item.text + text }, fault);
    });
  }

  /** Returns what is wrong with the text once this is added to it. */
  private add(measure: Measure, text: string): string | undefined {
    const limit = this.turn?.limit;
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
}
