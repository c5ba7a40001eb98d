import { readEmphasis, withoutEmphasis } from './emphasis.ts';
import { withoutPrivateMarks } from './private-marks.ts';

const READ_LENGTH = 1000;

/** The first line of a model's Markdown, for a row without styles. The text may be cut or still growing. Not yet cleaned. */
export function plainFirstLine(text: string): string {
  const [line = ''] = withoutPrivateMarks(text.trimStart().slice(0, READ_LENGTH)).trimStart().split('\n', 1);
  const isOpenTitle = /^\*\*(?!\/)/.test(line) && readEmphasis(line).unclosed[0]?.index === 0;
  return withoutEmphasis(isOpenTitle ? line.slice(2) : line).replace(/^#+ |`/g, '');
}
