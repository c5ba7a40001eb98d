import type { HLJSApi } from 'highlight.js';
import { type Line, type Span, type Style, span } from '../../terminal/styled.ts';
import { theme } from '../widgets/theme.ts';
import { decodeEntities } from './entities.ts';
import { findLanguage, type Language } from './languages.ts';

/** Only the start of a larger block gets colours, so that it keeps them as it grows. */
export const HIGHLIGHTED_LENGTH = 6000;
/** Grammars backtrack badly over long lines, long tokens and long runs with no punctuation. */
const COSTLY = /^.{400}|(?<!\S)\S{120}|(?<![\w\s])[\w\s]{200}/m;

const TOKEN_STYLES = new Map<string, Style>(
  Object.entries({
    keyword: theme.code,
    name: theme.code,
    attr: theme.code,
    'selector-tag': theme.code,
    literal: theme.working,
    number: theme.working,
    string: theme.good,
    regexp: theme.good,
    addition: theme.good,
    deletion: theme.bad,
    comment: theme.quiet,
    meta: theme.quiet,
    title: theme.strong,
    section: theme.strong,
    subst: {},
  }),
);

const requested = new Set<Language>();
const loaded = new Map<Language, HLJSApi>();
const listeners = new Set<() => void>();

/** Calls back when code that was laid out plain can have colours. Returns the way to stop. */
export function onLanguageLoaded(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A layout that was made at a lower count may lack colours. */
export function loadedLanguages(): number {
  return loaded.size;
}

/** Colours cleaned code. Its language is loaded after the first call for it, and until then it stays plain. */
export function highlight(code: string, info: string): Line {
  const language = findLanguage(info);
  const highlighter = language && loaded.get(language);
  if (!language || !highlighter) {
    if (language) request(language);
    return [span(code)];
  }
  const length = affordableLength(code);
  const { value } = highlighter.highlight(code.slice(0, length), { language: language.names[0] });
  return [...readMarkup(value), span(code.slice(length))];
}

function affordableLength(code: string): number {
  const costly = code.slice(0, HIGHLIGHTED_LENGTH).search(COSTLY);
  if (costly < 0 && code.length <= HIGHLIGHTED_LENGTH) return code.length;
  return code.lastIndexOf('\n', costly < 0 ? HIGHLIGHTED_LENGTH : costly) + 1;
}

function readMarkup(html: string): Span[] {
  const spans: Span[] = [];
  const styles: (Style | undefined)[] = [];
  for (const [, token, closing, text] of html.matchAll(
    /<span class="(?:hljs-)?([\w-]*)[^>]*>|(<\/span>)|([^<]+)/g,
  )) {
    if (text) spans.push(span(decodeEntities(text), styles.at(-1)));
    else if (closing) styles.pop();
    else styles.push(TOKEN_STYLES.get(token ?? '') ?? styles.at(-1));
  }
  return spans;
}

function request(language: Language): void {
  if (requested.has(language)) return;
  requested.add(language);
  // The frame that asked goes out first. A grammar that cannot be read leaves its code plain.
  setTimeout(() => load(language).then(announce, () => {}));
}

async function load(language: Language): Promise<void> {
  const [{ default: highlighter }, grammar] = await Promise.all([
    import('highlight.js/lib/core'),
    language.load(),
  ]);
  const [name] = language.names;
  highlighter.registerLanguage(name, grammar.default);
  // The first use compiles the grammar, which is better done outside a frame.
  highlighter.highlight('', { language: name });
  loaded.set(language, highlighter);
}

function announce(): void {
  for (const listener of listeners) listener();
}
