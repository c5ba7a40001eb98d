import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { type Line, type Span, type Style, span } from '../../terminal/styled.ts';
import { wrap, wrapExact } from '../../terminal/wrap.ts';
import { blank, hang, indent } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { highlight } from './highlight.ts';
import { inlineSpans, isMarkedToken } from './markdown-inline.ts';
import { closeInline } from './markdown-stream.ts';
import { tableLines } from './markdown-table.ts';
import { proseWidth } from './prose-width.ts';

interface Place {
  width: number;
  /** The text ends here, and more is on its way. */
  isOpen: boolean;
  /** Code may be highlighted. */
  coloured: boolean;
}

/** Most of what streams has no markup, and need not be parsed for every frame. */
const PLAIN_PROSE = /^[A-Za-z][A-Za-z\d ,.;'"?!()-]*$/;
const QUOTE_BAR = [span('│ ', theme.quiet)];
const WRAPPED_CODE = [span('↳ ', theme.quiet)];
const TITLE: Style = { ...theme.strong, underline: true };

/** Lays out one cleaned block of Markdown. */
export function blockLines(source: string, place: Place): Line[] {
  if (PLAIN_PROSE.test(source) && !source.includes('www.'))
    return wrap([span(source)], proseWidth(place.width));
  return tokensLines(lexBlocks(source), place);
}

/** Leaves inline markup unparsed, since that needs a guard of its own. */
function lexBlocks(source: string): Token[] {
  return new Lexer().blockTokens(source, []);
}

function tokensLines(tokens: Token[], place: Place): Line[] {
  return tokens
    .filter(isMarkedToken)
    .flatMap((token, index) =>
      tokenLines(token, { ...place, isOpen: place.isOpen && index === tokens.length - 1 }),
    );
}

function tokenLines(token: MarkedToken, place: Place): Line[] {
  const { width, isOpen } = place;
  const prose = (text: string, style?: Style) =>
    wrap(inlineSpans(isOpen ? closeInline(text) : text, style), proseWidth(width));
  switch (token.type) {
    case 'space':
      return [[]];
    case 'paragraph':
    case 'text':
      return prose(token.text);
    case 'heading':
      return prose(token.text, token.depth <= 2 ? TITLE : theme.strong);
    case 'code':
      return codeLines(token, place);
    case 'blockquote':
      return indent(QUOTE_BAR, width, (room) => tokensLines(token.tokens, { ...place, width: room }));
    case 'list':
      return token.items.flatMap((item) =>
        listItemLines(item, { ...place, isOpen: isOpen && item === token.items.at(-1) }),
      );
    case 'table':
      return tableLines(token, width);
    case 'hr':
      return [[span('─'.repeat(Math.max(0, width)), theme.quiet)]];
    default:
      return wrap([span(token.raw.trimEnd())], width);
  }
}

function listItemLines(item: Tokens.ListItem, place: Place): Line[] {
  const number = /^ *(\d+[.)])/.exec(item.raw)?.[1];
  const box = item.checked ? span('✓ ', theme.good) : span('○ ', theme.quiet);
  const bullet = span(`${number ?? '•'} `, number ? undefined : theme.quiet);
  const marker = item.task ? [...(number ? [bullet] : []), box] : [bullet];
  // A task's own tokens still hold its box, in a form that depends on its siblings.
  const tokens = item.task ? lexBlocks(item.text) : item.tokens;
  return hang(marker, place.width, (room) => tokensLines(tokens, { ...place, width: room }));
}

function codeLines({ text, lang = '' }: Tokens.Code, { width, coloured }: Place): Line[] {
  if (text === '') return [];
  return splitLines(coloured ? highlight(text, lang) : [span(text)]).flatMap((line) =>
    hang(blank(2), width, (room) => wrapExact(line, room), WRAPPED_CODE),
  );
}

function splitLines(code: Line): Line[] {
  const lines: Span[][] = [[]];
  for (const { text, style } of code) {
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push(span(part, style));
    }
  }
  return lines;
}
