import { Lexer, type MarkedToken, type Token } from 'marked';
import { clean } from '../../terminal/clean.ts';
import { type Line, plainText, type Span, type Style, span } from '../../terminal/styled.ts';
import { theme } from '../widgets/theme.ts';
import { decodeEntities } from './entities.ts';
import { hideLiterals, restoreLiterals } from './markdown-literals.ts';

const MARKUP = /[*_`~[<(\\]/g;
/** The lexer may read on to the end of the text from every mark, and to the end of a token from every letter. */
const MARKS_TIMES_LENGTH = 150_000;
const LONG_TOKEN = /(?<!\S)\S{500}/;

/** Without extensions, the lexer makes no tokens but its own. */
export function isMarkedToken(token: Token): token is MarkedToken {
  return typeof token.type === 'string';
}

/** The styled text of a paragraph, heading or cell, yet to be wrapped. Its line breaks are kept. */
export function inlineSpans(text: string, style?: Style): Line {
  const marks = text.match(MARKUP)?.length ?? 0;
  if (marks * text.length <= MARKS_TIMES_LENGTH && !LONG_TOKEN.test(text)) {
    return tokenSpans(Lexer.lexInline(hideLiterals(text)), style).map((each) =>
      span(restoreLiterals(each.text), each.style),
    );
  }
  if (!text.includes('\n')) return [span(text, style)];
  return text
    .split('\n')
    .flatMap((line, index) => [span(index > 0 ? '\n' : ''), ...inlineSpans(line, style)]);
}

function tokenSpans(tokens: Token[], style: Style | undefined): Span[] {
  return tokens.filter(isMarkedToken).flatMap((token): Span[] => {
    switch (token.type) {
      case 'strong':
        return tokenSpans(token.tokens, { ...style, ...theme.strong });
      case 'em':
        return tokenSpans(token.tokens, { ...style, italic: true });
      case 'del':
        // Agents write one tilde for "about" and for the home directory.
        return token.raw.startsWith('~~')
          ? tokenSpans(token.tokens, { ...style, strikethrough: true })
          : [span('~', style), ...tokenSpans(token.tokens, style), span('~', style)];
      case 'codespan':
        return [span(token.text, { ...style, ...theme.code })];
      case 'link':
      case 'image':
        if (token.type === 'image' || !token.autolink)
          return linkSpans(tokenSpans(token.tokens, linkStyle(style)), decode(token.href));
        // To Markdown, the `<std::string>` of a type is a link.
        return token.raw.startsWith('<') && !token.text.includes('://')
          ? [span(token.raw, style)]
          : [span(token.text, linkStyle(style))];
      case 'br':
        return [span('\n')];
      case 'escape':
        return [span(token.text, style)];
      case 'html':
        return [span(/^<br ?\/?>$/i.test(token.raw) ? '\n' : token.raw, style)];
      default:
        return [span(decode(token.raw), style)];
    }
  });
}

function linkStyle(style: Style | undefined): Style {
  return { ...style, ...theme.code, underline: true };
}

/** The target is always shown: a label can claim anything. */
function linkSpans(label: Span[], target: string): Span[] {
  return target === '' || plainText(label) === target ? label : [...label, span(` (${target})`, theme.quiet)];
}

function decode(text: string): string {
  return clean(decodeEntities(restoreLiterals(text)));
}
