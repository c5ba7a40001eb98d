/**
 * Keeps the lexer from taking characters of code and paths for markup. It is given stand-ins for them: invisible
 * characters, of which cleaned text has none.
 */
import { type MarkRun, readEmphasis, replaceRuns } from '../../model/emphasis.ts';

const STAND_INS = new Map(Object.entries({ '*': '\u2061', _: '\u2062', '\\': '\u2063', '[': '\u2064' }));
/** Stands for nothing. To the lexer it is a letter, beside which a mark always counts. */
const FILLER = '\u2060';
const ORIGINALS = new Map([...STAND_INS].map(([original, standIn]) => [standIn, original]));
const ANY_STAND_IN = /[\u2060-\u2064]/g;

const WORD_WITH_BACKSLASH = /(?<!\S)[^\s\\]*\\\S*/g;
/** A Windows path, a regular expression or TeX, in which no backslash is an escape. */
const OWNS_ITS_BACKSLASHES = /\\(?:[\p{L}\p{N}\\]|__|\*\.\w|\*\*)|(?<!\p{L})[A-Za-z]:\\|^\.{1,2}\\/u;
const NO_ESCAPE = /(?<!\d)\\(?=\.)|\\(?![*_`~[\]<>|#$!+.&-])/g;
/** As in `handlers[name](event)`. */
const INDEX = /(?<=[\w)\]/]|\w!)\[(?![^\]\n]{0,200}\]\(\w+:\/\/)/g;
const PUNCTUATION = /[\p{P}\p{S}]/u;

export function hideLiterals(text: string): string {
  const masked = text
    .replace(WORD_WITH_BACKSLASH, (word) =>
      word.replace(OWNS_ITS_BACKSLASHES.test(word) ? /\\/g : NO_ESCAPE, hide),
    )
    .replace(INDEX, hide);
  // A backslash that escapes nothing counts as the slash of a path.
  const judged = masked.replaceAll(hide('\\'), '/').replaceAll(hide('['), '[');
  const { runs } = readEmphasis(judged);
  return replaceRuns(masked, runs, (run) => (run.role ? padded(run, judged) : hide(run.text)));
}

export function restoreLiterals(text: string): string {
  return text.replace(ANY_STAND_IN, (standIn) => ORIGINALS.get(standIn) ?? '');
}

function hide(characters: string): string {
  return characters.replace(/./g, (character) => STAND_INS.get(character) ?? character);
}

/** Markdown ignores a mark between punctuation and a letter, where Chinese, Japanese and Korean put theirs. */
function padded({ index, text: mark, role }: MarkRun, text: string): string {
  const [before, after] = [text.charAt(index - 1), text.charAt(index + mark.length)];
  const [inner, outer] = role === 'opens' ? [after, before] : [before, after];
  if (!PUNCTUATION.test(inner) || outer.trim() === '' || PUNCTUATION.test(outer)) return mark;
  return role === 'opens' ? mark + FILLER : FILLER + mark;
}
