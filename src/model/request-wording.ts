/** What the approval bar and the command line say about a request, besides its content. Not yet cleaned. */
import type { Request } from './request.ts';
import type { Session } from './session.ts';

export const DOMAIN_MEANING =
  'A confined command waits to reach this host, and could send it anything that it can read.';

/** How an approved command stands to the access that the heading shows. */
export function rightsOf(request: Request, session?: Session): string | null {
  if (request.kind !== 'command') return null;
  if (request.sandbox === 'inside') return 'stays confined in the sandbox';
  if (request.sandbox === 'outside') return 'leaves the sandbox, and runs with your rights';
  if (!session) return null;
  if (session.capabilities.enforcement !== 'sandbox') return 'runs with your rights';
  return session.mode?.access === 'full' ? null : 'may run outside the sandbox';
}

export function dangerWarning({ danger }: Request): string | null {
  return danger ? `Dangerous: this command ${danger}.` : null;
}

/** A summary for several sessions: "want to run …". */
export function inPlural(summary: string): string {
  return summary.replace(/^wants /, 'want ');
}

/** A summary as the object of a sentence: "A grant approved the request to run npm test". */
export function asObject({ summary }: Pick<Request, 'summary'>): string {
  return summary
    .replace(/^wants to /, 'the request to ')
    .replace(/^wants /, 'the request for ')
    .replace(/^asks: /, 'the question: ')
    .replace(/^proposes a /, 'the ')
    .replace(/^sent /, '');
}

/** It only chooses whether to give advice, so it may err. */
const NEEDS_NETWORK = new RegExp(
  `(?:^|[;&|(\\n])\\s*(?:\\w+=\\S*\\s+)*(?:${[
    'curl|wget|ssh|scp|sftp|gh|glab|docker|kubectl|aws|gcloud|ping',
    'git\\s+(?:-C\\s+\\S+\\s+)?(?:push|pull|fetch|clone|ls-remote)',
    '(?:npm|pnpm|yarn|bun)\\s+(?:install|i|ci|add|update|upgrade|publish|view|audit|outdated|dlx)',
    '(?:pip3?|python3?\\s+-m\\s+pip|uv|uv\\s+pip|poetry|cargo|gem|bundle|brew|apt|apt-get)\\s+(?:install|add|sync|fetch|update|publish)',
    'go\\s+(?:get|install|mod\\s+download)',
  ].join('|')})(?:\\s|$)`,
);
const EXAMINED_LENGTH = 2000;

function wouldBeSpared(request: Request, { capabilities, mode, settings, elsewhere }: Session): boolean {
  if (request.kind !== 'command' || request.askedByRule || request.danger) return false;
  if (!capabilities.optionalSandbox || elsewhere || settings.sandbox || !mode || mode.sandboxed) return false;
  if (mode.access === 'full' || mode.approvals === 'strict' || mode.plan) return false;
  return mode.network || !NEEDS_NETWORK.test(request.command.slice(0, EXAMINED_LENGTH));
}

/** For a command that would not have been asked about in a sandbox. `askers` is how many sessions ask it. */
export function sandboxAdvice(request: Request, session: Session | undefined, askers = 1): string | null {
  if (!session || !wouldBeSpared(request, session)) return null;
  // The command is there to be copied, so a name that a shell would read differently gives way to the id.
  const name = /^\w[\w.:-]*$/.test(session.name) ? session.name : session.id;
  return `A sandbox would spare you this: \`reeve set ${askers > 1 ? 'SESSION' : name} --sandbox\`, or \`sandbox = true\` under [sessions] in config.toml.`;
}
