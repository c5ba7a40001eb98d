/**
 * Claude Code's permission rules. It does not say which one passed a call, so Reeve reads them twice: generously
 * where a match leads to a question, and strictly where a match saves one.
 */
import { resolve } from 'node:path';
import { type Environment, expandHome } from '../../system/environment.ts';
import { isAtOrUnderGlob } from '../../system/globs.ts';
import { realPath } from '../../system/real-path.ts';
import { looseCommands } from '../../system/shell-syntax.ts';
import { type Call, commandOf, EDITING_TOOLS, READING_TOOLS } from './formats/tools.ts';

export function parseRule(rule: string): { tool: string; content: string | undefined } {
  const [, tool = rule, content] = /^([^(]+)\((.*)\)$/s.exec(rule.trim()) ?? [];
  return { tool, content: content === '*' ? undefined : content?.replace(/\\([()])/g, '$1') };
}

export function mayMatch(rule: string, call: Call): boolean {
  const { tool, content } = parseRule(rule);
  if (!isAbout(tool, call.tool)) return false;
  if (!content) return true;
  const command = commandOf(call);
  if (command !== null) {
    const lines = looseCommands(command).map((words) => ` ${words.join(' ')} `);
    return looseCommands(content.replace(/[: ]\*$/, '')).every((words) =>
      lines.some((line) => wildcard(`* ${words.join(' ')} *`).test(line)),
    );
  }
  const path = pathOf(call);
  if (path === null)
    return String(call.input.url ?? content).includes(content.replace(/^domain:.*\*|^domain:/, ''));
  const tail = content.replace(/^[~./]*\/|\/$/g, '');
  return [path, realPath(path) ?? path].some((form) => isAtOrUnderGlob(form, `/**/${tail}`));
}

/** For one command of a chain. */
export function surelyMatchesWords(rule: string, tool: string, words: string[]): boolean {
  const { tool: named, content } = parseRule(rule);
  if (!isAbout(named, tool)) return false;
  const prefix = content?.replace(/[: ]\*$/, '') ?? '*';
  const line = words.join(' ');
  return wildcard(prefix).test(line) || (prefix !== content && wildcard(`${prefix} *`).test(line));
}

export function surelyMatches(rule: string, call: Call, environment: Environment): boolean {
  const { tool, content } = parseRule(rule);
  if (!isAbout(tool, call.tool)) return false;
  if (!content || content === commandOf(call)) return true;
  const { url } = call.input;
  if (typeof url === 'string' && content.startsWith('domain:'))
    return URL.canParse(url) && wildcard(content).test(`domain:${new URL(url).hostname}`);
  const path = pathOf(call);
  const real = path && /^(\/\/|~\/)/.test(content) && realPath(path);
  return Boolean(real && isAtOrUnderGlob(real, expandHome(content.replace(/^\//, ''), environment)));
}

/** What a tool reads or edits. One that searches begins where the shell is. */
export function pathOf({ tool, input, cwd }: Call): string | null {
  if (!READING_TOOLS.has(tool) && !EDITING_TOOLS.has(tool)) return null;
  const path = input.file_path ?? input.notebook_path ?? input.filePath ?? input.path ?? '.';
  const start = typeof path === 'string' ? path.replace(/^~/, '/~') : '/';
  return resolve(cwd, start, tool === 'Glob' && typeof input.pattern === 'string' ? input.pattern : '');
}

function isAbout(named: string, tool: string): boolean {
  return (
    wildcard(named).test(tool) ||
    (named.startsWith('mcp__') && tool.startsWith(`${named}__`)) ||
    (named === 'Bash' && tool === 'Monitor') ||
    (named === 'Read' && READING_TOOLS.has(tool)) ||
    (named === 'Edit' && EDITING_TOOLS.has(tool))
  );
}

function wildcard(pattern: string): RegExp {
  return new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`, 's');
}
