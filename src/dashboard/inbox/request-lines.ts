/** All that a request holds, with nothing left out and nothing hidden. */

import { plural } from '../../model/format.ts';
import type { RequestGroup } from '../../model/identical-requests.ts';
import { readableJson } from '../../model/readable-json.ts';
import { type Question, questionsOf, type Request } from '../../model/request.ts';
import { DOMAIN_MEANING, dangerWarning, rightsOf, sandboxAdvice } from '../../model/request-wording.ts';
import { reveal } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap, wrapExact } from '../../terminal/wrap.ts';
import { keyOf } from '../core/lookup.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { onMachine, pathThere } from '../machines/machines.ts';
import { diffLines } from '../transcript/diff-lines.ts';
import { READABLE_WIDTH } from '../widgets/confirmation.ts';
import { blank, hang, hangText, indent, labelled } from '../widgets/indent.ts';
import { DOT, theme } from '../widgets/theme.ts';
import { takenByDenial } from './groups.ts';
import { asksForTrust } from './inbox.ts';
import { planLines } from './plan-lines.ts';
import { currentQuestion, DIGIT_OPTIONS, type RequestReply, replyTo } from './reply.ts';

const cache = new WeakMap<Request, { key: string; answers: unknown; ticked: unknown; lines: Line[] }>();

export function requestLines(scene: Scene, group: RequestGroup, width: number): Line[] {
  if (width < READABLE_WIDTH) return wrap([span('Too narrow to read', theme.quiet)], width);
  const lines = ownLines(scene, group, width);
  const others = takenByDenial(scene);
  if (others === 0) return lines;
  // It goes first, since a request can be denied without being read to its end.
  const whose = group.length > 1 ? 'these sessions' : 'this session';
  const warning = `Denying this also ends ${plural(others, 'other request')} of ${whose}.`;
  return [...hangText(span('! ', theme.attention), [span(warning, theme.attention)], width), ...lines];
}

/** Why the person was asked, and how they could have been spared. */
export function adviceLines(scene: Scene, group: RequestGroup, width: number): Line[] {
  if (width < READABLE_WIDTH) return [];
  const [request] = group;
  const session = recordOf(scene, request.session)?.session;
  const texts = [request.whyAsked?.text, sandboxAdvice(request, session, group.length)];
  return texts.flatMap((text) =>
    text ? hangText(span('? ', theme.quiet), [span(reveal(text), theme.quiet)], width) : [],
  );
}

/** A request that is not being answered here: all its questions at once, and no keys. */
export function recordedLines(scene: Scene, request: Request, width: number): Line[] {
  if (width < READABLE_WIDTH) return [];
  const questions = questionsOf(request).flatMap(({ text, options }) => [
    ...wrap([span(reveal(text), theme.strong)], width),
    ...options.flatMap(({ label, description }) => labelled('•', `${label}  ${description}`.trim(), width)),
    ...previewLines(options, width),
  ]);
  const title = request.kind === 'form' ? wrap([span(reveal(request.title))], width) : [];
  const content =
    questions.length > 0
      ? [...title, ...questions]
      : contentLines(scene, request, replyTo(scene.view, request), width);
  return [
    ...dangerLines(request, width),
    ...content,
    ...contextLines(scene, [request], rightsOf(request), width),
  ];
}

function ownLines(scene: Scene, group: RequestGroup, width: number): Line[] {
  const [request] = group;
  const reply = replyTo(scene.view, request);
  const { answers, ticked } = reply;
  const known = cache.get(request);
  const rights = rightsOf(request, recordOf(scene, request.session)?.session);
  const askers = group.map((each) => [each.id, askerOf(scene, each)]);
  const key = JSON.stringify([width, rights, onMachine(scene, request.session), askers]);
  if (known?.key === key && known.answers === answers && known.ticked === ticked) return known.lines;
  const lines = [
    ...dangerLines(request, width),
    ...contentLines(scene, request, reply, width),
    ...contextLines(scene, group, rights, width),
  ];
  cache.set(request, { key, answers, ticked, lines });
  return lines;
}

function dangerLines(request: Request, width: number): Line[] {
  const warning = dangerWarning(request);
  const style = { ...theme.bad, ...theme.strong };
  return warning ? hangText(span('! ', style), [span(reveal(warning), style)], width) : [];
}

function askerOf(scene: Scene, { session, subagent }: Request): string {
  const { name = '', parent } = recordOf(scene, session)?.session ?? {};
  const remarks = [
    parent && `child of ${recordOf(scene, parent)?.session.name ?? 'a removed session'}`,
    subagent && `sub-agent ${subagent}`,
  ].filter(Boolean);
  return remarks.length > 0 ? `${name} (${remarks.join(', ')})` : name;
}

function contentLines(scene: Scene, request: Request, reply: RequestReply, width: number): readonly Line[] {
  switch (request.kind) {
    case 'command':
      // As in a shell, a new line of the command is marked, and so differs from one that only wrapped.
      return reveal(request.command)
        .split('\n')
        .flatMap((line, index) =>
          hangText(
            span(index === 0 ? '$ ' : '> ', theme.quiet),
            [span(line, theme.strong)],
            width,
            wrapExact,
          ),
        );
    case 'domain':
      return [
        ...wrapExact([span(reveal(request.domain), theme.strong)], width),
        ...wrap([span(DOMAIN_MEANING)], width),
      ];
    case 'edit': {
      const cwd = recordOf(scene, request.session)?.session.cwd ?? '';
      return diffLines(request.files, { width, cwd, reveal: true });
    }
    case 'tool':
      return [
        ...wrapExact([span(reveal(request.tool), theme.strong)], width),
        ...argumentLines(request.input, width),
      ];
    case 'permission':
      if (asksForTrust(request)) return trustLines(request.permissions, width);
      return request.permissions.flatMap((text) =>
        hangText(span('+ ', theme.attention), [span(reveal(text), theme.strong)], width),
      );
    case 'plan':
      return planLines(request.plan, width);
    case 'question':
      return questionLines(scene, request, reply, width);
    case 'form':
      return [...wrap([span(reveal(request.title))], width), ...questionLines(scene, request, reply, width)];
    case 'unknown':
      return [
        ...wrap([span('Reeve does not know this kind of request, so it can only be denied.')], width),
        ...wrapExact([span(reveal(request.method), theme.strong)], width),
        ...verbatim(request.raw, width),
      ];
  }
}

/** The first names the directory, and the others what would be loaded from it. */
function trustLines([directory = '', ...settings]: string[], width: number): Line[] {
  const sentence = reveal(directory).replace(/^./, (letter) => letter.toUpperCase());
  return [
    ...wrap([span(`${sentence}?`, theme.strong)], width),
    ...settings.flatMap((text) => hangText(span('• ', theme.quiet), [span(reveal(text))], width)),
  ];
}

function contextLines(scene: Scene, group: RequestGroup, rights: string | null, width: number): Line[] {
  const [request] = group;
  const otherTrees = new Set(group.map((each) => each.kind === 'command' && each.cwd)).size - 1;
  const isConfined = request.kind === 'command' && request.sandbox === 'inside';
  const where = (cwd: string) => [
    span(reveal(pathThere(scene, request.session, cwd))),
    span(otherTrees > 0 ? ` and ${plural(otherTrees, 'other worktree')}` : ''),
    span(onMachine(scene, request.session), theme.strong),
    ...(rights ? [DOT, span(rights, isConfined ? theme.quiet : theme.attention)] : []),
  ];
  const askers =
    group.length > 1 || recordOf(scene, request.session)?.session.parent
      ? group.map((each) => askerOf(scene, each)).join(', ')
      : request.subagent && `sub-agent ${request.subagent}`;
  const reasons = [...new Set(group.map(({ reason }) => reason))];
  return [
    ...(request.kind === 'command' ? hangText(span('in ', theme.quiet), where(request.cwd), width) : []),
    ...request.extras.flatMap((text) =>
      hangText(span('also ', theme.attention), [span(reveal(text))], width),
    ),
    ...labelled('from', askers, width),
    ...reasons.flatMap((reason) => labelled(asksForTrust(request) ? '!' : 'why', reason, width)),
  ];
}

function questionLines(scene: Scene, request: Request, reply: RequestReply, width: number): Line[] {
  const question = currentQuestion(request, reply);
  if (!question) return [];
  const count = questionsOf(request).length;
  const counter = count > 1 ? `${reply.answers.length + 1}/${count} ` : '';
  const remarks = [question.multiple && 'pick any', question.optional && 'optional']
    .filter(Boolean)
    .join(', ');
  const text = [span(reveal(question.text), theme.strong), span(remarks && ` (${remarks})`, theme.quiet)];
  const tick = (value: string) =>
    span(question.multiple ? `[${reply.ticked.includes(value) ? 'x' : ' '}] ` : '');
  const typed = reply.ticked.filter((value) => !question.options.some(({ label }) => label === value));
  const typeKey = keyOf(scene, 'approval.type');
  const prompt = typeKey && typingPrompt(question);
  return [
    ...hangText(span(counter, theme.quiet), text, width),
    ...question.options.flatMap(({ label, description }, index) =>
      hangText(
        span(`${index + 1} `, theme.person),
        [
          tick(label),
          span(reveal(label)),
          span(description && description !== label ? `  ${reveal(description)}` : '', theme.quiet),
        ],
        width,
      ),
    ),
    ...typed.flatMap((value) =>
      hangText(span('  '), [tick(value), span(question.secret ? '•••' : reveal(value))], width),
    ),
    ...(prompt ? hangText(span(`${typeKey} `, theme.person), [span(prompt, theme.quiet)], width) : []),
    ...previewLines(question.options, width),
  ];
}

/** They follow the options, so that a long one pushes no option out of sight. */
function previewLines(options: Question['options'], width: number): Line[] {
  return options.flatMap(({ label, preview }, index) => {
    if (!preview?.trim()) return [];
    const rows = (room: number) => wrapExact([span(reveal(preview.trimEnd()))], room);
    return [
      ...hangText(span(`Preview of ${index + 1}: `, theme.quiet), [span(reveal(label), theme.quiet)], width),
      ...indent([span('  │ ', theme.quiet)], width, rows),
    ];
  });
}

/** A row that only wrapped is marked, so that no part of a value can pass for another argument. */
function argumentLines(input: string, width: number): Line[] {
  const text = reveal(readableJson(input));
  const wrapped = [span('↳ ', theme.quiet)];
  return (text === '' ? [] : text.split('\n')).flatMap((line) =>
    hang(blank(2), width, (room) => wrapExact([span(line)], room), wrapped),
  );
}

function typingPrompt({ typed, options, secret }: Question): string | null {
  switch (typed) {
    case 'nothing':
      return options.length > DIGIT_OPTIONS ? 'type the number of an option' : null;
    case 'number':
      return 'type a number';
    case 'integer':
      return 'type a whole number';
    case 'text':
      return secret
        ? 'type it, hidden and never stored'
        : `type ${options.length > 0 ? 'another' : 'an'} answer`;
  }
}

function verbatim(text: string, width: number): Line[] {
  return text === '' ? [] : hangText(span('  '), [span(reveal(text))], width, wrapExact);
}
