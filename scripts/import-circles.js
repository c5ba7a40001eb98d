// Part of `npm run lint`: fails on a circle of imports, of types too, between files or between folders.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = process.argv[2] ?? fileURLToPath(new URL('..', import.meta.url));
const SOURCES = ['src', 'components', 'bin', 'scripts', 'bench'];
const SOURCE_FILE = /\.[cm]?[jt]sx?$/;
const STATIC_IMPORT = /^(?:import |(?:import|export)\b[^;'"`]*\bfrom )['"](\.[^'"]+)['"]/gm;
const CALLED_IMPORT = /\b(?:import|require)\(\s*['"`](\.[^'"`]+)['"`]/g;
const COMMENT_LINE = /^\s*\/\/.*/gm;

/** @typedef {{ from: string, to: string, because: string }} Edge */

function sourcesUnder(/** @type {string} */ folder) {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => SOURCE_FILE.test(name))
    .map((name) => join(folder, name));
}

/** @returns {Edge[]} */
function importsOf(/** @type {string} */ from) {
  const text = readFileSync(join(ROOT, from), 'utf8').replace(COMMENT_LINE, '');
  return [...text.matchAll(STATIC_IMPORT), ...text.matchAll(CALLED_IMPORT)].map(([, path = '']) => {
    const named = join(dirname(from), path);
    // TypeScript also finds `a.ts` under the name `a.js`.
    const candidates = [named, named.replace(/js$/, 'ts'), named.replace(/jsx?$/, 'tsx')];
    const to = candidates.find((file) => existsSync(join(ROOT, file))) ?? named;
    return { from, to, because: `${from} imports ${to}` };
  });
}

/** The same import, between the two neighbours that hold its ends: `a/b/x.ts` to `a/c/y.ts` is `a/b` to `a/c`. */
function betweenNeighbours(/** @type {Edge} */ edge) {
  const [from, to] = [dirname(edge.from).split('/'), dirname(edge.to).split('/')];
  const fork = from.findIndex((part, index) => part !== to[index]);
  const depth = (fork < 0 ? from.length : fork) + 1;
  return { ...edge, from: from.slice(0, depth).join('/'), to: to.slice(0, depth).join('/') };
}

/** The shortest way from the edge's end back to its start, with the edge itself. Null if there is none. */
function circleThrough(/** @type {Edge} */ edge, /** @type {Map<string, Edge[]>} */ leaving) {
  const ways = new Map([[edge.to, [edge]]]);
  for (const [node, way] of ways) {
    if (node === edge.from) return way;
    for (const next of leaving.get(node) ?? []) if (!ways.has(next.to)) ways.set(next.to, [...way, next]);
  }
  return null;
}

function circlesIn(/** @type {Edge[]} */ edges) {
  const distinct = [...new Map(edges.map((edge) => [`${edge.from} ${edge.to}`, edge])).values()];
  /** @type {Map<string, Edge[]>} */
  const leaving = new Map();
  for (const edge of distinct) leaving.set(edge.from, [...(leaving.get(edge.from) ?? []), edge]);

  const reported = new Set();
  return distinct.flatMap((edge) => {
    const circle = reported.has(edge) ? null : circleThrough(edge, leaving);
    for (const part of circle ?? []) reported.add(part);
    return circle ? [circle] : [];
  });
}

const files = SOURCES.filter((folder) => existsSync(join(ROOT, folder))).flatMap(sourcesUnder);
if (files.length === 0) {
  console.error(`There are no sources in ${ROOT}. Name the root of a clone.`);
  process.exit(2);
}
const imports = files.sort().flatMap(importsOf);
const betweenFolders = imports.map(betweenNeighbours).filter(({ from, to }) => from !== to);
const circles = [...circlesIn(imports), ...circlesIn(betweenFolders)];
for (const circle of circles) {
  console.error(`A circle of imports: ${circle.map(({ from }) => from).join(' → ')}`);
  for (const { because } of circle) console.error(`  ${because}`);
}
if (circles.length > 0) {
  console.error('Move what both sides need into a file or folder that imports neither, or pass it in.');
  process.exitCode = 1;
}
