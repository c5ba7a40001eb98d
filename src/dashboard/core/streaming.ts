import { isDeepStrictEqual } from 'node:util';
import type { Item } from '../../model/item.ts';
import { sameTranscript } from '../../model/transcript.ts';
import type { Scene } from './scene.ts';

type Source = Scene['source'];

/** Whether only items have changed that were running, and still are. Any field of theirs may differ, not only the text. */
export function hasOnlyStreamed(before: Source, after: Source): boolean {
  return (
    before.overview === after.overview &&
    before.reach === after.reach &&
    before.draftChanges === after.draftChanges &&
    isDeepStrictEqual(before.hosts, after.hosts) &&
    before.transcripts.length === after.transcripts.length &&
    before.transcripts.every((was) => {
      const is = after.transcripts.find((other) => sameTranscript(was, other));
      return is?.hasOlder === was.hasOlder && haveOnlyGrown(was.items, is.items);
    })
  );
}

function haveOnlyGrown(before: readonly Item[], after: readonly Item[]): boolean {
  const hasOnlyGrown = (was: Item, is: Item | undefined) =>
    was === is || (was.seq === is?.seq && was.status === 'running' && is.status === 'running');
  return (
    before === after ||
    (before.length === after.length && before.every((was, index) => hasOnlyGrown(was, after[index])))
  );
}
