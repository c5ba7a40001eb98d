/** A rewind as the command line and the typed client make it. */
import type { Params } from '../api/methods.ts';
import type { Source } from '../api/source.ts';
import { Problem } from '../model/problem.ts';
import type { RewindPreview } from '../model/rewind.ts';
import { choiceAbout, type RewindFile } from '../model/rewind.ts';
import type { Rewind, RewindOptions } from './types.ts';

type Wishes = Omit<Params<'rewind/apply'>, 'digest'> & Pick<RewindOptions, 'dryRun'>;

/** While a file in doubt is undecided, it changes nothing. `onWait` is called before it waits for a turn to end. */
export async function rewind(source: Source, wishes: Wishes, onWait = () => {}): Promise<Rewind> {
  const { dryRun, choices = {}, otherwise, interrupt, ...asked } = wishes;
  const preview = await source.call('rewind/preview', asked);
  const chosen = new Map(Object.entries(choices));
  const stray = [...chosen.keys()].find((path) => !preview.files.some((file) => file.path === path));
  if (stray !== undefined && !preview.isAtWork)
    throw new Problem('usage', `This would not change ${stray}. Give a path as the preview has it.`);

  function foreseen(seen: RewindPreview): Rewind {
    const choiceOf = (file: RewindFile) => choiceAbout(file, chosen, otherwise);
    const undecided = seen.files.filter((file) => !choiceOf(file)).map(({ path }) => path);
    const files = seen.files.filter((file) => choiceOf(file) !== 'keep');
    return rewindJson({ ...seen, files }, undecided.length > 0 ? 'in-doubt' : 'preview', undecided);
  }
  const expected = foreseen(preview);
  if (dryRun || expected.outcome === 'in-doubt') return expected;
  if (preview.isAtWork && !interrupt) onWait();
  // A turn that begins meanwhile must not take the place of the one that was meant.
  const target = { ...asked, to: asked.to ?? preview.turns[0] };
  try {
    return rewindJson(
      await source.call('rewind/apply', { ...target, choices, otherwise, interrupt }),
      'done',
      [],
    );
  } catch (error) {
    if (!(error instanceof Problem) || error.code !== 'conflict') throw error;
    const now = await source.call('rewind/preview', target).then(foreseen, () => null);
    if (now?.outcome === 'in-doubt') return now;
    throw error;
  }
}

function rewindJson(preview: RewindPreview, outcome: Rewind['outcome'], undecided: string[]): Rewind {
  const { number = null, turns, message, files, commits, conversation, notes, failed = [] } = preview;
  return { outcome, number, turns, message, files, undecided, failed, commits, conversation, notes };
}
