// Part of `npm run lint`: fails on a circle of imports, of types too, between files or between folders.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = process.argv[2] ?? fileURLToPath(new URL('..', import.meta.url));
const SOURCES = ['src', 'components', 'bin', 'scripts', 'bench'];
const RELATIVE_IMPORT = /(?:^import |^(?:import|export|\}).* from |\bimport\()'(\.[^']+\.[jt]sx?)'/gm;

/** @typedef {{ from: string, to: string, because: string }} Edge */

/** @returns {Edge[]} */
function importsUnder(/** @type {string} */ folder) {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.[jt]sx?$/.test(name))
    .flatMap((name) => {
      const from = join(folder, name);
      return [...readFileSync(join(ROOT, from), 'utf8').matchAll(RELATIVE_IMPORT)].map(([, path = '']) => {
        const to = relative(ROOT, join(ROOT, dirname(from), path));
        return { from, to, because: `${from} imports ${to}` };
      });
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
  const between = distinct.filter(({ from, to }) => from !== to);
  /** @type {Map<string, Edge[]>} */
  const leaving = new Map();
  for (const edge of between) leaving.set(edge.from, [...(leaving.get(edge.from) ?? []), edge]);

  const reported = new Set();
  return between.flatMap((edge) => {
    const circle = reported.has(edge) ? null : circleThrough(edge, leaving);
    for (const part of circle ?? []) reported.add(part);
    return circle ? [circle] : [];
  });
}

const imports = readdirSync(ROOT)
  .filter((name) => SOURCES.includes(name))
  .flatMap(importsUnder);
const circles = [...circlesIn(imports), ...circlesIn(imports.map(betweenNeighbours))];
for (const circle of circles) {
  console.error(`A circle of imports: ${circle.map(({ from }) => from).join(' → ')}`);
  for (const { because } of circle) console.error(`  ${because}`);
}
if (circles.length > 0) {
  console.error('Move what both sides need into a file or folder that imports neither, or pass it in.');
  process.exitCode = 1;
}
