import { unifiedDiff } from '../../model/file-change.ts';
import type { RequestGroup } from '../../model/identical-requests.ts';
import { readableJson } from '../../model/readable-json.ts';
import { canBeApproved, type Question, type Request } from '../../model/request.ts';
import {
  DOMAIN_MEANING,
  dangerWarning,
  inPlural,
  rightsOf,
  sandboxAdvice,
} from '../../model/request-wording.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine, reveal, revealLine } from '../../terminal/clean.ts';

/** A request in full, with hidden characters made visible, and the commands that decide it. */
export function requestText(request: Request, sessionName: string, session?: Session): string {
  const { id, summary } = request;
  const accept = canBeApproved(request) ? `reeve approve ${id}` : `reeve answer ${id} TEXT`;
  const commands = request.kind === 'unknown' ? `reeve deny ${id}` : `${accept}  ·  reeve deny ${id}`;
  return [
    `${id}  ${askerOf(request, sessionName)} ${revealLine(summary)}`,
    ...remarks([dangerWarning(request)], '! '),
    quoted([...bodyOf(request), ...ownFacts(request), ...sharedFacts(request)]),
    ...remarks([request.whyAsked?.text, sandboxAdvice(request, session)]),
    `  ${commands}`,
  ].join('\n');
}

/** Identical requests of several sessions: what they ask once, and then who asks, where and why. */
export function groupText(group: RequestGroup, sessionOf: (request: Request) => Session): string {
  const [first] = group;
  if (group.length === 1) return requestText(first, sessionOf(first).name, sessionOf(first));
  const forAll = (verb: string) => `  ${group.map(({ id }) => `reeve ${verb} ${id}`).join('; ')}`;
  return [
    `${group.length} sessions ${revealLine(inPlural(first.summary))}`,
    quoted([...bodyOf(first), ...sharedFacts(first)]),
    ...group.map((request) =>
      [
        `  ${request.id}`,
        askerOf(request, sessionOf(request).name),
        ...ownFacts(request).map(revealLine),
      ].join('  '),
    ),
    ...remarks([first.whyAsked?.text, sandboxAdvice(first, sessionOf(first), group.length)]),
    forAll('approve'),
    forAll('deny'),
  ].join('\n');
}

function askerOf({ subagent }: Request, sessionName: string): string {
  return cleanLine(subagent ? `${sessionName} (sub-agent ${subagent})` : sessionName);
}

/** The bar keeps an agent's text from passing as the next request. */
function quoted(lines: string[]): string {
  return reveal(lines.join('\n')).replace(/^/gm, '  │ ');
}

function remarks(texts: (string | null | undefined)[], mark = ''): string[] {
  return texts.flatMap((text) => (text ? [`  ${mark}${revealLine(text)}`] : []));
}

/** What may differ between identical requests. */
function ownFacts(request: Request): string[] {
  return [
    ...(request.kind === 'command' ? [`in ${request.cwd}`] : []),
    ...(request.reason ? [`because: ${request.reason}`] : []),
  ];
}

function sharedFacts(request: Request): string[] {
  const rights = rightsOf(request);
  return [...request.extras.map((extra) => `also: ${extra}`), ...(rights ? [`It ${rights}.`] : [])];
}

function bodyOf(request: Request): string[] {
  switch (request.kind) {
    case 'command':
      return [`$ ${request.command}`];
    case 'domain':
      return [request.domain, DOMAIN_MEANING];
    case 'edit':
      return [unifiedDiff(request.files).replace(/\n$/, '')];
    case 'tool':
      return [request.tool, readableJson(request.input)];
    case 'permission':
      return request.permissions;
    case 'question':
      return request.questions.flatMap(questionLines);
    case 'form':
      return [request.title, ...request.questions.flatMap(questionLines)];
    case 'plan':
      return [request.plan];
    case 'unknown':
      return [request.method, request.raw];
  }
}

function questionLines({ text, options, optional, multiple }: Question): string[] {
  const notes = `${optional ? ' (optional)' : ''}${multiple ? ' (any number, with commas between)' : ''}`;
  const choices = options.flatMap(({ label, description, preview }, index) => [
    `  ${index + 1}. ${[label, description].filter(Boolean).join(': ')}`,
    ...(preview ? [preview.trimEnd().replace(/^/gm, '     │ ')] : []),
  ]);
  return [text + notes, ...choices];
}
