import { findTranscript } from '../../api/source.ts';
import type { Item } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import type { TranscriptId } from '../../model/transcript.ts';
import { perform } from '../core/change.ts';
import { type Errand, soon } from '../core/errand.ts';
import { perScene, type Scene } from '../core/scene.ts';
import { tiledRecords, wallInFront } from './wall.ts';

export const tiledTranscripts = perScene((scene): TranscriptId[] =>
  tiledRecords(scene).map(({ session }) => ({ session: session.id, subagent: null })),
);

/** Undefined while they load. */
export function tiledItems({ source }: Scene, session: string): readonly Item[] | undefined {
  return findTranscript(source, { session, subagent: null })?.items;
}

/** A wall may be left open for days, and shows only the ends. One that is being read is left to its pane. */
export function trimTiles(scene: Scene): Errand | null {
  const long = tiledTranscripts(scene)
    .filter(({ session }) => wallInFront(scene) || session !== scene.view.selected)
    .map((id) => findTranscript(scene.source, id))
    .find((transcript) => transcript && transcript.items.length > 3 * LIMITS.pageItems);
  if (!long) return null;
  return soon(
    `${long.session} ${long.items[0]?.seq}`,
    perform(({ source }) => source.forgetOlder(long)),
  );
}
