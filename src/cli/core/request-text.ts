import { unifiedDiff } from '../../model/file-change.ts';
import { canBeApproved, type Question, type Request } from '../../model/request.ts';
import { cleanLine, reveal, revealLine } from '../../terminal/clean.ts';

/** A request in full, with hidden characters made visible, and the commands that decide it. */
export function requestText(request: Request, sessionName: string): string {
  const { id, subagent, summary, reason, extras, whyAsked } = request;
  const who = cleanLine(subagent ? `${sessionName} (sub-agent ${subagent})` : sessionName);
  const body = [
    ...bodyOf(request),
    ...(reason ? [`because: ${reason}`] : []),
    ...extras.map((extra) => `also: ${extra}`),
  ];
  const accept = canBeApproved(request) ? `reeve approve ${id}` : `reeve answer ${id} TEXT`;
  const commands = request.kind === 'unknown' ? `reeve deny ${id}` : `${accept}  ·  reeve deny ${id}`;
  // The bar keeps an agent's text from passing as the next request.
  return [
    `${id}  ${who} ${revealLine(summary)}`,
    reveal(body.join('\n')).replace(/^/gm, '  │ '),
    ...(whyAsked ? [`  ${revealLine(whyAsked.text)}`] : []),
    `  ${commands}`,
  ].join('\n');
}

function bodyOf(request: Request): string[] {
  switch (request.kind) {
    case 'command':
      return [`$ ${request.command}`, `in ${request.cwd}`];
    case 'domain':
      return [request.domain];
    case 'edit':
      return [unifiedDiff(request.files).replace(/\n$/, '')];
    case 'tool':
      return [request.tool, request.input];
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
  const choices = options.map(
    ({ label, description }, index) => `  ${index + 1}. ${[label, description].filter(Boolean).join(': ')}`,
  );
  return [text + notes, ...choices];
}
