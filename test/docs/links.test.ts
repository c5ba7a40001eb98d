import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { ROOT } from '../rig/places.ts';

const PAGES = [
  join(ROOT, 'README.md'),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(ROOT, 'docs', name)),
];

function read(page: string) {
  const anchors: string[] = [];
  const links: { file: string; anchor?: string }[] = [];
  marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => {
    if (token.type === 'heading') anchors.push(anchorOf(token.text));
    if ((token.type !== 'link' && token.type !== 'image') || /^[a-z]+:/.test(token.href)) return;
    const [path, anchor] = token.href.split('#');
    links.push({ file: path ? join(dirname(page), path) : page, anchor });
  });
  return { anchors, links };
}

/** As GitHub makes it. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\d _-]/gu, '')
    .replaceAll(' ', '-');
}

const contents = new Map(PAGES.map((page) => [page, read(page)]));

test('every link leads to a file, and to a heading of it', () => {
  const broken = [...contents].flatMap(([page, { links }]) =>
    links
      .filter(({ file, anchor }) =>
        anchor ? !contents.get(file)?.anchors.includes(anchor) : !existsSync(file),
      )
      .map(({ file, anchor = '' }) => `${relative(ROOT, page)} → ${relative(ROOT, file)}#${anchor}`),
  );
  expect(broken).toEqual([]);
});

test('every page can be reached from the README', () => {
  const reached = new Set(PAGES.slice(0, 1));
  for (const page of reached) for (const { file } of contents.get(page)?.links ?? []) reached.add(file);
  expect(PAGES.filter((page) => !reached.has(page))).toEqual([]);
});
