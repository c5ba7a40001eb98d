import { layoutOf, recordOf, type Scene } from '../src/dashboard/core/scene.ts';
import { type Bar, barOf } from '../src/dashboard/inbox/bar.ts';
import { inboxGroups } from '../src/dashboard/inbox/groups.ts';
import { asksForTrust, inboxKey, shortSummary } from '../src/dashboard/inbox/inbox.ts';
import { currentQuestion, replyTo } from '../src/dashboard/inbox/reply.ts';
import { isStale, onMachine, whoIsAway } from '../src/dashboard/machines/machines.ts';
import { theme } from '../src/dashboard/widgets/theme.ts';
import { plural } from '../src/model/format.ts';
import { hostOf } from '../src/model/host.ts';
import type { Request } from '../src/model/request.ts';
import { inPlural } from '../src/model/request-wording.ts';
import { revealLine } from '../src/terminal/clean.ts';
import { type Line, span } from '../src/terminal/styled.ts';
import { Part, Rows, Rule } from './Rows.tsx';
import { steady } from './steady.ts';

const VERBS: Record<Request['kind'], string> = {
  command: 'wants to run',
  domain: 'wants to reach a host',
  edit: 'wants to edit',
  tool: 'wants to use a tool',
  permission: 'wants permission',
  question: 'asks',
  form: 'asks',
  plan: 'proposes a plan',
  unknown: 'sent an unknown request',
};
const ROOMY_COLUMNS = 60;

/** One request out of the inbox of all sessions. */
export const ApprovalBar = steady(['stream'], function ApprovalBar({ scene }) {
  const bar = barOf(scene);
  if (!bar) return null;
  const { columns } = scene.size;
  return (
    <Part width={columns} height={layoutOf(scene).bar}>
      <Rule title={title(scene, bar)} note={note(scene, bar)} width={columns} />
      <Rows lines={bar.marksClipping ? [...bar.lines, clipping(scene, bar)] : bar.lines} width={columns} />
    </Part>
  );
});

function title(scene: Scene, { group, request, lines, below, marksClipping }: Bar): Line {
  const inbox = inboxGroups(scene);
  const isFocused = scene.view.focus.type === 'approval';
  const of = scene.size.columns >= ROOMY_COLUMNS ? ' of ' : '/';
  const position = `◆ ${inbox.indexOf(group) + 1}${of}${inbox.length}`;
  const { name = '', cwd = '' } = recordOf(scene, request.session)?.session ?? {};
  const deed =
    lines.length > 0 ? verbOf(request) + onMachine(scene, request.session) : shortSummary(request, cwd);
  return [
    isFocused
      ? span(` ${position} `, { ...theme.attention, inverse: true })
      : span(position, theme.attention),
    // In front of the name, where no length of name can push it out.
    span(below > 0 && lines.length > 0 && !marksClipping ? ` ↓${below}` : '', theme.attention),
    span(request.danger ? ' dangerous:' : '', { ...theme.bad, ...theme.strong }),
    span(` ${group.length > 1 ? `${group.length} sessions` : revealLine(name)} `, theme.strong),
    span(revealLine(group.length > 1 ? inPlural(deed) : deed)),
  ];
}

function verbOf(request: Request): string {
  if (asksForTrust(request)) return 'asks before it starts';
  const leaves = request.kind === 'command' && request.sandbox === 'outside';
  return leaves ? 'wants to leave the sandbox' : VERBS[request.kind];
}

function note(scene: Scene, { request: { session } }: Bar): Line {
  if (isStale(scene, session)) {
    const fact = `${whoIsAway(hostOf(session))} is away`;
    return [span(scene.size.columns >= ROOMY_COLUMNS ? `cannot be decided: ${fact}` : 'stale', theme.bad)];
  }
  const key = inboxKey(scene);
  if (key === '') return [];
  const words = scene.size.columns >= ROOMY_COLUMNS ? ' to answer' : '';
  return [span(key, theme.person), span(words, theme.quiet)];
}

function clipping(scene: Scene, { request, above, below }: Bar): Line {
  const earlier = span(above > 0 ? `↑ ${plural(above, 'line')} above` : '', theme.quiet);
  if (below === 0) return [earlier];
  const options = currentQuestion(request, replyTo(scene.view, request))?.options.length ?? 0;
  const choice = options > 1 ? ` · ${options} options in all` : '';
  return [span(`↓ ${plural(below, 'more line')}${choice}  `, theme.attention), earlier];
}
