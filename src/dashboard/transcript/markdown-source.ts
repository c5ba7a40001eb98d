import { HIGHLIGHTED_LENGTH } from './highlight.ts';

/** A piece of Markdown that can be parsed without the rest: a paragraph, a top-level list item, a fence. */
interface SourceBlock {
  text: string;
  /** A blank row goes above it. */
  spaced: boolean;
  /** How much can be done with it and never hold up a key. */
  treatment: 'coloured' | 'parsed' | 'as-written';
}

interface Piece {
  kind: 'fence' | 'heading' | 'item' | 'prose';
  lines: string[];
  spaced: boolean;
}

const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}#{1,6} /;
const LIST_ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)]) /;

/** Cost counts roughly the tokens that parsing makes. Ordinary text of the greatest length stays within it. */
const BLOCK_COST = 2500;
const TEXT_COST = 6000;
/** Characters of code in one text, after which further blocks get no colours. */
const COLOURED_CODE = 12_000;
const MARKUP = /[*_`~[<|\\\n]/g;
/** Binary data is full of U+FFFD. It is slow to parse, and means nothing as Markdown. */
const BINARY = /(?:\ufffd[^\ufffd]{0,3}){4}/;
/** The parser recurses once for each level of nesting, and reads the rest again each time. */
const DEEP_NESTING = /^(?:[ >*+.)\d-]{48}|(?: *(?:>|[-*+] |\d+[.)] )){8})/;

/** Text that is appended changes only the last block, and what a block costs depends only on those before it. */
export function splitBlocks(text: string): SourceBlock[] {
  const blocks: SourceBlock[] = [];
  const unaffordable: string[] = [];
  let spent = 0;
  let code = 0;
  for (const piece of splitPieces(text)) {
    const source = piece.lines.join('\n');
    if (spent > TEXT_COST) {
      unaffordable.push(piece.spaced && unaffordable.length > 0 ? `\n${source}` : source);
      continue;
    }
    const cost = costOf(piece, source);
    if (cost > BLOCK_COST) {
      blocks.push({ text: source, spaced: piece.spaced, treatment: 'as-written' });
      continue;
    }
    blocks.push({
      text: source,
      spaced: piece.spaced,
      treatment: code < COLOURED_CODE ? 'coloured' : 'parsed',
    });
    spent += cost;
    if (/```|~~~/.test(source)) code += Math.min(source.length, HIGHLIGHTED_LENGTH);
  }
  if (unaffordable.length > 0)
    blocks.push({ text: unaffordable.join('\n'), spaced: true, treatment: 'as-written' });
  return blocks;
}

function splitPieces(text: string): Piece[] {
  const pieces: Piece[] = [];
  let fence: string | null = null;
  let blanks = 0;
  for (const line of text.split('\n')) {
    const last = pieces.at(-1);
    if (fence !== null) {
      last?.lines.push(line);
      if (FENCE.exec(line)?.[1]?.startsWith(fence) && /^(?:`+|~+)$/.test(line.trim())) fence = null;
    } else if (line.trim() === '') {
      blanks += 1;
    } else {
      const kind = kindOf(line);
      if (last && continues(last, line, kind, blanks > 0)) {
        for (; blanks > 0; blanks -= 1) last.lines.push('');
        last.lines.push(line);
      } else {
        const standsApart = kind === 'fence' || kind === 'heading' || last?.kind === 'fence';
        pieces.push({ kind, lines: [line], spaced: blanks > 0 || standsApart });
        fence = FENCE.exec(line)?.[1] ?? null;
      }
      blanks = 0;
    }
  }
  return pieces;
}

function kindOf(line: string): Piece['kind'] {
  if (FENCE.test(line)) return 'fence';
  if (HEADING.test(line)) return 'heading';
  return LIST_ITEM.test(line) ? 'item' : 'prose';
}

function continues(last: Piece, line: string, kind: Piece['kind'], afterBlank: boolean): boolean {
  if (last.kind === 'fence' || last.kind === 'heading') return false;
  if (last.kind === 'item' && line.search(/\S/) >= (last.lines[0]?.search(/\S/) ?? 0) + 2) return true;
  return kind === 'prose' && !afterBlank;
}

function costOf({ kind, lines }: Piece, source: string): number {
  if (kind === 'fence') return 3;
  if (lines.length > BLOCK_COST || BINARY.test(source) || lines.some((line) => DEEP_NESTING.test(line)))
    return Number.POSITIVE_INFINITY;
  // A table's short rows are filled up to its longest.
  const cells = lines.length * Math.max(...lines.map((line) => line.split('|').length));
  return 3 + Math.max(cells, source.match(MARKUP)?.length ?? 0);
}
