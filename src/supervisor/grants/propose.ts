import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Cover, GrantDraft } from '../../model/grant.ts';
import { Problem } from '../../model/problem.ts';
import type { RequestContent } from '../../model/request.ts';
import { HOUR } from '../../model/time-units.ts';
import { isInside } from '../../system/real-path.ts';
import { looseWords } from '../../system/shell-syntax.ts';
import type { Origin } from '../step/surroundings.ts';
import { wholeLine } from './policy/command-parts.ts';
import { partsOf } from './policy/parts.ts';

/** The files from which these programs learn what to run. */
const MANIFESTS: [RegExp, string[]][] = [
  [/^(npm|npx|pnpm|yarn|bun)$/, ['package.json']],
  [/^make$/, ['Makefile', 'makefile', 'GNUmakefile']],
  [/^just$/, ['justfile', 'Justfile']],
  [/^cargo$/, ['Cargo.toml', 'build.rs']],
  [/^(pytest|uv|poetry|tox)$/, ['pyproject.toml', 'conftest.py', 'tox.ini']],
];
const SCRIPT = /^\.\/|\.(sh|bash|py|rb|pl|[cm]?[jt]s)$/;

/** The narrowest grant that covers a request, for a person to adjust. */
export function proposeGrant(content: RequestContent, origin: Origin): GrantDraft {
  const { parts, forPerson } = partsOf(content, origin);
  if (forPerson) throw new Problem('usage', `This is never granted, as ${forPerson}. Decide it yourself.`);
  const common = { session: origin.session, forMs: 2 * HOUR, uses: 20 };
  if (content.kind === 'command') {
    if (wholeLine(content, origin).elsewhere !== undefined) {
      // Outside the session's own directory only a grant for the repository covers it, and only without pins.
      const { session, ...limits } = common;
      return { ...limits, repo: origin.dir, cover: { type: 'command', command: content.command }, pins: [] };
    }
    return {
      ...common,
      cover: { type: 'command', command: content.command },
      pins: pinsFor(content.command, origin.dir),
    };
  }
  const paths = parts.flatMap((part) => (part.type === 'path' ? [part.path] : []));
  return { ...common, cover: coverFor(content, paths, origin.dir), pins: [] };
}

function coverFor(content: RequestContent, paths: string[], dir: string): Cover {
  if (content.kind === 'edit') return { type: 'edit', glob: globFor([...new Set(paths)], dir) };
  if (content.kind === 'tool') return { type: 'tool', tool: content.tool };
  if (content.kind === 'domain') return { type: 'domain', domain: content.domain };
  const [question, ...others] = content.kind === 'question' ? content.questions : [];
  if (!question || others.length > 0)
    throw new Problem('usage', 'A grant answers one question. Use `reeve grant add` for each.');
  return { type: 'answer', question: question.text, answer: question.options[0]?.label ?? 'yes' };
}

function globFor(paths: string[], dir: string): string {
  const isRelative = paths.every((path) => isInside(path, dir));
  const literals = paths.map((path) =>
    (isRelative ? relative(dir, path) : path).replace(/[^\p{L}\p{N}/._ -]/gu, '\\$&'),
  );
  if (literals.length === 1) return literals.join('');
  // A whole path has to show its leading slash outside the braces.
  return isRelative ? `{${literals.join(',')}}` : `/{${literals.map((path) => path.slice(1)).join(',')}}`;
}

/** The files in `dir` from which a command learns what to run. */
export function pinsFor(command: string, dir: string): string[] {
  const words = looseWords(command);
  const manifests = MANIFESTS.flatMap(([program, files]) =>
    words.some((word) => program.test(word)) ? files : [],
  );
  const candidates = [...words.filter((word) => SCRIPT.test(word)), ...manifests].map((name) =>
    resolve(dir, name),
  );
  return [...new Set(candidates)]
    .filter((path) => isInside(path, dir) && isFile(path))
    .map((path) => relative(dir, path));
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
