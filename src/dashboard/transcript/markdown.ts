import { withoutPrivateMarks } from '../../model/private-marks.ts';
import { clean } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { loadedLanguages } from './highlight.ts';
import { blockLines } from './markdown-block.ts';
import { splitBlocks } from './markdown-source.ts';
import { withoutUndecided } from './markdown-stream.ts';
import { proseWidth } from './prose-width.ts';

export interface MarkdownLayout {
  lines: Line[];
  width: number;
  languages: number;
  /** The rows of each finished block, by its treatment and source. */
  blocks: ReadonlyMap<string, readonly Line[]>;
}

/** With the `previous` layout of a text that has grown, only the blocks that changed are laid out again. */
export function layoutMarkdown(
  text: string,
  { width, streaming }: { width: number; streaming: boolean },
  previous?: MarkdownLayout,
): MarkdownLayout {
  const languages = loadedLanguages();
  const known = previous?.width === width && previous.languages === languages ? previous.blocks : undefined;
  const cleaned = withoutPrivateMarks(clean(text), streaming);
  const sources = splitBlocks(streaming ? withoutUndecided(cleaned) : cleaned);
  const blocks = new Map<string, readonly Line[]>();
  const lines: Line[] = [];

  for (const source of sources) {
    const isOpen = streaming && source === sources.at(-1);
    const place = { width, isOpen, coloured: source.treatment === 'coloured' };
    let rows: readonly Line[];
    if (source.treatment === 'as-written') {
      rows = wrap([span(source.text)], proseWidth(width));
    } else if (isOpen) {
      rows = blockLines(source.text, place);
    } else {
      const key = `${source.treatment} ${source.text}`;
      rows = known?.get(key) ?? blockLines(source.text, place);
      blocks.set(key, rows);
    }
    if (source.spaced && lines.length > 0 && rows.length > 0) lines.push([]);
    for (const row of rows) lines.push(row);
  }
  return { lines, width, languages, blocks };
}
