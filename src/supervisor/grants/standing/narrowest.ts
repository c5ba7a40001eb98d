/** The narrowest standing grants that are of use for a request. */
import type { Cover } from '../../../model/grant.ts';
import type { RequestContent } from '../../../model/request.ts';
import { commandLineOf } from '../../../system/command-line.ts';
import { callingsIn } from '../../../system/shell-calls.ts';
import { dangerOf } from '../../../system/shell-danger.ts';
import { checkCover } from '../policy/check-cover.ts';
import { covers, type Part } from '../policy/match.ts';
import { isLauncher, onlyLaunches } from '../policy/programs.ts';
import { whyBeyondPrefix } from '../policy/reservations.ts';

const RUNNER = '(?:npx |bunx |pnpm exec |(?:uv|poetry|pipenv) run |bundle exec )?';

/**
 * Beginnings after which more words only choose what to read, test or build. Listing these, rather than
 * the programs that can be made to do anything, leaves an unknown one with its exact command.
 */
const PREFIXES = [
  'ls|cat|head|tail|wc|pwd|echo|grep|rg|stat|du|diff|cut|tr|nl|jq|which|mkdir|basename|dirname|realpath|sleep',
  'git (?:status|diff|log|show|blame|grep|shortlog|describe|rev-parse|ls-files|add|commit)',
  '(?:npm|pnpm|yarn|bun) (?:test|run \\w[\\w:.-]*)',
  '(?:pnpm|yarn) (?:lint|build|typecheck)',
  'cargo (?:test|build|check|clippy|fmt|doc|bench|nextest run)',
  'go (?:test|build|vet)',
  '(?:dotnet|swift|mix) test',
  `${RUNNER}(?:pytest|mypy|ruff check|tsc|vitest|jest|eslint|rspec|biome check|playwright test)`,
  `${RUNNER}python[\\d.]* -m (?:pytest|unittest|mypy)`,
].map((source) => new RegExp(`^(?:${source})(?= |$)`));

/** Nobody stages without committing, and Codex's sandbox allows neither. */
const COMMITTING = ['git add', 'git commit'];

/** Longer than this, an exact command will hardly come again, and cannot be taken in at a glance. */
const LONGEST_EXACT = 200;

/** More would be a script's lines, and would push the request itself out of sight. */
const MOST_COVERS = 5;

/** For the parts that are not `isGranted` yet. A text completes "No standing grant is offered, as …". */
export function narrowestCovers(
  content: RequestContent,
  parts: Part[],
  isGranted: (part: Part) => boolean,
): Cover[] | string {
  const open = parts.filter((part) => !isGranted(part));
  if (open.length === 0) return 'no further grant would answer it';
  const chosen = coversByKind(content, open, isGranted);
  if (typeof chosen === 'string') return chosen;
  try {
    for (const cover of chosen) checkCover(cover, false);
  } catch {
    return 'no grant can name it';
  }
  const distinct = [...new Map(chosen.map((cover) => [JSON.stringify(cover), cover])).values()];
  return distinct.length > MOST_COVERS ? `that would take more than ${MOST_COVERS} grants` : distinct;
}

function coversByKind(
  content: RequestContent,
  open: Part[],
  isGranted: (part: Part) => boolean,
): Cover[] | string {
  switch (content.kind) {
    case 'command':
      return commandCovers(content.command, open, isGranted);
    case 'tool':
      return [{ type: 'tool', tool: content.tool }];
    case 'domain':
      if (content.domain.includes('*')) return 'that is not the name of one host';
      return open.flatMap((part) => (part.type === 'domain' ? { type: 'domain', domain: part.domain } : []));
    case 'edit':
      return 'only you can tell which files it should cover';
    default:
      return 'the answer may be another next time';
  }
}

function commandCovers(command: string, open: Part[], isGranted: (part: Part) => boolean): Cover[] | string {
  const danger = dangerOf(command);
  if (danger) return `this command ${danger}`;
  if (open.flatMap(callsOf).some(runsHandedCode)) return 'it runs whatever code it is handed';
  const each = open.flatMap((part) => prefixFor(part, isGranted) ?? exactFor(part) ?? []);
  const chosen: Cover[] = each.length === open.length ? each : [{ type: 'command', command }];
  return chosen.some(isOneOff)
    ? 'only its exact text could be granted, which is too long to come again'
    : chosen;
}

function callsOf(part: Part): string[][] {
  if (part.type === 'words') return [part.words];
  return part.type === 'text' ? callingsIn(part.text).flatMap(({ calls }) => calls) : [];
}

function runsHandedCode(words: string[]): boolean {
  return onlyLaunches(words) && !/^(\S+ --(version|help)|node (-v|--test))$/.test(words.join(' '));
}

export function isOneOff(cover: Cover): boolean {
  return (
    cover.type === 'command' && (cover.command.length > LONGEST_EXACT || cover.command.trim().includes('\n'))
  );
}

function prefixFor(part: Part, isGranted: (part: Part) => boolean): Cover | null {
  if (part.type !== 'words') return null;
  const line = commandLineOf(part.words.slice(0, 6));
  const command = PREFIXES.map((pattern) => pattern.exec(line)?.[0]).find(Boolean);
  // `yarn run node` starts the program of that name.
  if (!command || (/ run \S+$/.test(command) && isLauncher(command.split(' ').slice(-1)))) return null;
  const cover: Cover = { type: 'prefix', command };
  if (!covers({ cover, dir: '/' }, part) || whyBeyondPrefix({ cover, always: true }, part)) return null;
  const isPair =
    COMMITTING.includes(command) &&
    !COMMITTING.some((each) => isGranted({ ...part, words: [...each.split(' '), '.'] }));
  return isPair ? { type: 'prefix', command: COMMITTING.join(' && ') } : cover;
}

/** What comes down a pipe may tell a program what to do, as with `psql`, so it is granted only with its line. */
function exactFor(part: Part): Cover | null {
  if (part.type !== 'words' || part.isPiped) return null;
  const cover: Cover = { type: 'command', command: commandLineOf(part.words) };
  return covers({ cover, dir: '/' }, part) ? cover : null;
}
