/** Rules name files from where the rule stands. These say the same from anywhere, and of both working trees. */
import { join, resolve } from 'node:path';
import { type Environment, expandHome } from '../../system/environment.ts';
import { isAtOrInside } from '../../system/real-path.ts';
import { parseRule } from './rules.ts';
import type { SettingsFiles } from './settings-files.ts';

export interface PathContext extends Pick<SettingsFiles, 'cwd' | 'trees'> {
  environment: Environment;
}

/** `place` is the directory whose settings have the rule, and null for the person's or an administrator's. */
export function restatedRule(rule: string, place: string | null, context: PathContext): string[] {
  const { tool, content } = parseRule(rule);
  if (!content || !['Read', 'Edit'].includes(tool) || content.startsWith('!')) return [rule];
  const { cwd, environment } = context;
  const anchored = (paths: string[]) => paths.map((path) => `${tool}(/${path})`);
  if (/^(\/\/|~\/)/.test(content))
    return anchored(withTwin(expandHome(content.replace(/^\//, ''), environment), context));

  const bases = [...new Set([place ?? cwd, cwd].flatMap((base) => withTwin(base, context)))];
  if (content.startsWith('/')) return place ? anchored(bases.map((base) => literal(base) + content)) : [];
  // As in .gitignore, a name with no folder before it counts at any depth.
  const pattern = /\/(?!$|\*\*$)/.test(content) ? content : `**/${content}`;
  const elsewhere = bases.filter((base) => base !== cwd);
  return [rule, ...anchored(elsewhere.map((base) => join(literal(base), pattern)))];
}

/** In the sandbox's lists one slash begins an absolute path. */
export function restatedPath(path: string, place: string | null, context: PathContext): string[] {
  const expanded = expandHome(path, context.environment);
  return place || expanded.startsWith('/') ? withTwin(resolve(place ?? '/', expanded), context) : [];
}

/** The path, and the same place in the other working tree. */
function withTwin(path: string, { trees }: PathContext): string[] {
  if (!trees) return [path];
  const holds = (root: string) => isAtOrInside(path, root);
  if (holds(trees.root)) return [path, trees.main + path.slice(trees.root.length)];
  return holds(trees.main) ? [path, trees.root + path.slice(trees.main.length)] : [path];
}

function literal(directory: string): string {
  return directory.replace(/[*?[\]]/g, '\\$&');
}
