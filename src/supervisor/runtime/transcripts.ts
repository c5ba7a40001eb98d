import { appendDelta, elideItem, type Item, type ItemContent } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { ItemBatch, TranscriptChange, TranscriptId } from '../../model/transcript.ts';
import type { Store } from '../../store/store.ts';
import type { Cancel, Clock } from '../../system/clock.ts';
import type { Log } from '../../system/log.ts';

/** Somewhat less than a frame of the dashboard, so that each has new text and few batches are read in vain. */
const PUBLISH_MS = 25;
const SAVE_MS = 500;

interface Stream {
  item: Item;
  /** Arrived, and neither published nor part of `item` yet. */
  delta: string;
}

interface Dependencies {
  store: Store;
  clock: Clock;
  log: Log;
  publish(transcript: TranscriptId, change: TranscriptChange): void;
}

/** Holds the items that are still running, and passes their deltas on in batches. */
export class Transcripts {
  private readonly streams = new Map<string, Map<string, Stream>>();
  private readonly unpublished = new Set<Stream>();
  private readonly unsaved = new Set<Stream>();
  private cancelPublish: Cancel | undefined;
  private cancelSave: Cancel | undefined;

  constructor(private readonly deps: Dependencies) {
    for (const item of deps.store.items.running()) this.track(item);
  }

  running(session: string): ItemContent[] {
    const streams = [...(this.streams.get(session)?.values() ?? [])];
    for (const stream of streams) this.publishDelta(stream);
    return streams.map(({ item }) => item);
  }

  append(session: string, id: string, text: string): void {
    const stream = this.streams.get(session)?.get(id);
    if (!stream) return;
    stream.delta += text;
    this.unpublished.add(stream);
    this.unsaved.add(stream);
    this.cancelPublish ??= this.deps.clock.after(PUBLISH_MS, () => this.publishDeltas());
    this.cancelSave ??= this.deps.clock.after(SAVE_MS, () => this.flush());
  }

  /** Call it inside a transaction, and hand what it returns to `committed` afterwards. */
  write(session: string, content: ItemContent, turn: string | undefined): Item {
    const streamed = this.streams.get(session)?.get(content.id)?.item;
    const whole = elideItem(streamed ? keepStreamed(content, streamed) : content, LIMITS.itemLength);
    return this.deps.store.items.save(session, whole, this.deps.clock.now(), turn);
  }

  committed(item: Item): void {
    this.forget(item.session, item.id);
    if (item.status === 'running') this.track(item);
    this.publishItem(item);
  }

  page(transcript: TranscriptId, before?: number): ItemBatch {
    this.flush();
    return this.deps.store.items.page(transcript, before);
  }

  whole(session: string, seq: number): Item {
    this.flush();
    const item = this.deps.store.items.whole(session, seq);
    if (!item) throw new Problem('not-found', 'That item is no longer in the transcript.');
    return item;
  }

  forgetSession(session: string): void {
    for (const id of this.streams.get(session)?.keys() ?? []) this.forget(session, id);
  }

  /** Publishes and saves every delta that has arrived. */
  flush(): void {
    this.publishDeltas();
    this.cancelSave?.();
    this.cancelSave = undefined;
    if (this.unsaved.size === 0) return;
    const { store, log } = this.deps;
    try {
      store.transaction('crash', () => {
        for (const { item } of this.unsaved) store.items.save(item.session, item, item.at);
      });
      this.unsaved.clear();
    } catch (error) {
      log(describeError(error));
    }
  }

  private publishDeltas(): void {
    this.cancelPublish?.();
    this.cancelPublish = undefined;
    for (const stream of this.unpublished) this.publishDelta(stream);
  }

  private publishDelta(stream: Stream): void {
    if (!this.unpublished.delete(stream)) return;
    const text = stream.delta;
    stream.item = appendDelta(stream.item, text, LIMITS.itemLength);
    stream.delta = '';
    if (text.length > LIMITS.itemPreviewLength) this.publishItem(stream.item);
    else this.deps.publish(stream.item, { type: 'delta', seq: stream.item.seq, text });
  }

  private publishItem(item: Item): void {
    this.deps.publish(item, { type: 'item', item: elideItem(item, LIMITS.itemPreviewLength) });
  }

  private track(item: Item): void {
    const streams = this.streams.get(item.session) ?? new Map<string, Stream>();
    this.streams.set(item.session, streams.set(item.id, { item, delta: '' }));
  }

  private forget(session: string, id: string): void {
    const streams = this.streams.get(session);
    const stream = streams?.get(id);
    if (!streams || !stream) return;
    this.unpublished.delete(stream);
    this.unsaved.delete(stream);
    streams.delete(id);
    if (streams.size === 0) this.streams.delete(session);
  }
}

/** An agent may report an item again without what it had streamed, as when it cuts it short. */
function keepStreamed(content: ItemContent, streamed: ItemContent): ItemContent {
  const text = content.text || streamed.text;
  if ('output' in content && 'output' in streamed)
    return { ...content, text, output: content.output || streamed.output };
  return { ...content, text };
}
