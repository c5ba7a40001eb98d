import type { Mode, Session } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { lineWidth, spread, truncate, wrap } from '../../terminal/wrap.ts';
import { formatTokens, shortPath } from '../format.ts';
import type { Scene } from '../scene.ts';
import { theme } from '../theme.ts';

const DOT = span(' · ', theme.quiet);

/** Which session this is, and the mode that its agent reports. */
export function headingLines({ view, home }: Scene, session: Session, width: number, height: number): Line[] {
  const { subagent } = view.reading;
  const { context, mode } = session;
  const title = [
    span(
      cleanLine(session.name),
      view.pane === 'transcript' ? { ...theme.person, inverse: true } : theme.strong,
    ),
    ...(subagent ? [span(' › ', theme.quiet), span(cleanLine(subagent.name), theme.strong)] : []),
    span(`  ${cleanLine(shortPath(session.cwd, { home }))}`, theme.quiet),
  ];
  const usage = context
    ? [span(`${formatTokens(context.used)} of ${formatTokens(context.size)}`, theme.quiet)]
    : [];
  const fitsUsage = lineWidth(title) + lineWidth(usage) < width;
  const facts = mode
    ? modeFacts(session.agent, mode, home)
    : [quiet(session.agent), quiet('mode not yet reported')];
  return [spread(title, fitsUsage ? usage : [], width), ...factLines(facts, width, height - 1)].slice(
    0,
    height,
  );
}

/** Where not all fit, the model gives way to what the agent may touch. */
function factLines(facts: Span[], width: number, height: number): Line[] {
  const joined = (parts: Span[]) => parts.flatMap((part, index) => (index === 0 ? [part] : [DOT, part]));
  const lines = wrap(joined(facts), width);
  return lines.length <= height
    ? lines
    : [truncate(joined([...facts.slice(1), ...facts.slice(0, 1)]), width)];
}

function modeFacts(agent: string, mode: Mode, home: string): Span[] {
  const beyondDefault = (text: string) => span(cleanLine(text), theme.attention);
  return [
    quiet(`${agent} ${mode.model} ${mode.effort ?? ''}`),
    (mode.access === 'full' ? beyondDefault : quiet)(`${mode.access}, ${mode.approvals}`),
    mode.network ? beyondDefault('network') : quiet('no network'),
    ...(mode.plan ? [quiet('plan mode')] : []),
    ...mode.addDirs.map((directory) => beyondDefault(`+${shortPath(directory, { home })}`)),
  ];
}

function quiet(text: string): Span {
  return span(cleanLine(text), theme.quiet);
}
