/** Reads a page of the manual as a reader follows it: a section at a time, and each example in its turn. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked, type Token } from 'marked';
import { ROOT } from '../rig/places.ts';

/** A row of a table with the columns "Do" and "You see". */
export interface Step {
  action: string;
  sight: string;
}

export interface Section {
  heading: string;
  blocks: { language: string; text: string }[];
  steps: Step[];
}

/** What stands before the first `##` is a section too, under the page's title. */
export function readSections(page: string): Section[] {
  const sections: Section[] = [];
  const tokens: Token[] = marked.lexer(readFileSync(join(ROOT, 'docs', page), 'utf8'));
  marked.walkTokens(tokens, (token) => {
    if (token.type === 'heading') sections.push({ heading: token.text, blocks: [], steps: [] });
    if (token.type === 'code') sections.at(-1).blocks.push({ language: token.lang, text: token.text });
    if (token.type === 'table')
      sections
        .at(-1)
        .steps.push(...token.rows.map(([action, sight]) => ({ action: action.text, sight: sight.text })));
  });
  return sections;
}
