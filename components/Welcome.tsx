import { inside } from '../src/dashboard/core/layout.ts';
import { keyOf } from '../src/dashboard/core/lookup.ts';
import { layoutOf, type Scene } from '../src/dashboard/core/scene.ts';
import type { ActionId } from '../src/dashboard/core/view.ts';
import { agentsOn } from '../src/dashboard/machines/known-agents.ts';
import { hasHosts, machinesOf, stateOf, whoIsAway } from '../src/dashboard/machines/machines.ts';
import { theme } from '../src/dashboard/widgets/theme.ts';
import { type AgentReport, isDoneWithout } from '../src/model/agent.ts';
import { shortPath } from '../src/model/format.ts';
import { hostOf } from '../src/model/host.ts';
import { cleanLine } from '../src/terminal/clean.ts';
import { type Line, span } from '../src/terminal/styled.ts';
import { wrap } from '../src/terminal/wrap.ts';
import { Rows } from './Rows.tsx';

const STATUSES: Record<AgentReport['status'], string> = {
  ready: 'ready',
  missing: 'not installed',
  'too-old': 'too old',
  'logged-out': 'not logged in',
  broken: 'does not run',
};

/** In place of the panes until there is a session, and of a popup's request while there is none. */
export function Welcome({ scene }: { scene: Scene }) {
  const { body } = layoutOf(scene);
  const { columns } = scene.size;
  const width = Math.min(90, inside(columns));
  const laidOut = (paragraphs: Line[]) => paragraphs.flatMap((paragraph) => wrap(paragraph, width));
  if (!scene.source.overview) {
    const waiting = [span('Waiting for the supervisor…', theme.quiet)];
    return <Rows lines={laidOut([waiting]).slice(0, body)} width={columns} />;
  }
  const emptiness = emptinessOf(scene);
  if (emptiness) return <Rows lines={laidOut([[span(emptiness)]]).slice(0, body)} width={columns} />;
  const steps = laidOut(nextSteps(scene));
  const agents = laidOut(agentLines(scene));
  const roomy = [
    [],
    [
      span(
        hasHosts(scene) ? 'No sessions yet. The agents on this machine:' : 'No sessions yet.',
        theme.strong,
      ),
    ],
    [],
    ...agents,
    [],
    ...steps,
  ];
  const room = Math.max(0, body - steps.length);
  const tight = [...(agents.length <= room ? agents : briefAgentLines(scene, room, laidOut)), ...steps];
  return <Rows lines={roomy.length <= body ? roomy : tight.slice(0, body)} width={columns} />;
}

/** Null where the person can start a session from here. */
function emptinessOf(scene: Scene): string | null {
  const { purpose } = scene;
  if (purpose.type === 'manage') return null;
  const watched = purpose.type === 'watch' ? purpose.session : null;
  const machines = watched === null ? machinesOf(scene) : [stateOf(scene, hostOf(watched))];
  const unheard = machines.filter(({ isHeard }) => !isHeard).map(({ name }) => whoIsAway(name));
  if (unheard.length > 0) return `Waiting for ${unheard.join(', ')}…`;
  switch (purpose.type) {
    case 'answer':
      return 'Nothing is waiting for you.';
    case 'watch':
      return purpose.session
        ? 'The session has been removed.'
        : 'No sessions yet. `reeve new TEXT` starts one.';
  }
}

function agentLines({ view }: Scene): Line[] {
  const agents = agentsOn(view, null);
  if (agents.status === 'unknown') return [[span('Looking for agents…', theme.quiet)]];
  if (agents.status === 'failed') return [[span(cleanLine(agents.reason), theme.bad)]];
  const hasOne = agents.reports.some(({ status }) => status === 'ready');
  return agents.reports.flatMap((report) => [statusLine(report), ...adviceLines(report, hasOne)]);
}

/** A row for each, the ready ones first, and then as much whole advice as fits. */
function briefAgentLines(scene: Scene, room: number, laidOut: (paragraphs: Line[]) => Line[]): Line[] {
  const agents = agentsOn(scene.view, null);
  if (agents.status !== 'found') return laidOut(agentLines(scene)).slice(0, room);
  const reports = agents.reports.toSorted(
    (a, b) => Number(b.status === 'ready') - Number(a.status === 'ready'),
  );
  const brief = (report: AgentReport) => statusLine({ ...report, version: null });
  if (reports.length > room) {
    const shown = reports.slice(0, Math.max(0, room - 1));
    const more = [span(`  ${reports.length - shown.length} more: reeve doctor lists all`, theme.quiet)];
    return [...shown.map(brief), more].slice(0, room);
  }
  const hasOne = reports[0]?.status === 'ready';
  let spare = room - reports.length;
  return reports.flatMap((report) => {
    const advice = laidOut(adviceLines(report, hasOne));
    if (advice.length > spare) return [brief(report)];
    spare -= advice.length;
    return [brief(report), ...advice];
  });
}

function statusLine(report: AgentReport): Line {
  const { name, version, status } = report;
  if (isDoneWithout(report)) return [span(`– ${cleanLine(name)}  ${STATUSES[status]}`, theme.quiet)];
  const style = status === 'ready' ? theme.good : theme.attention;
  return [
    span(status === 'ready' ? '✓ ' : '✗ ', style),
    span(cleanLine(`${name} ${version ?? ''}`)),
    span(`  ${STATUSES[status]}`, style),
  ];
}

function adviceLines(report: AgentReport, isAnyReady: boolean): Line[] {
  if (!report.advice || (isAnyReady && isDoneWithout(report))) return [];
  return [[span(cleanLine(report.advice), theme.quiet)]];
}

function nextSteps(scene: Scene): Line[] {
  const agents = agentsOn(scene.view, null);
  const step = (id: ActionId, text: string): Line => [
    span(`${keyOf(scene, id) || keyOf(scene, 'palette.open')}  `, theme.person),
    span(text),
  ];
  const noneIsReady =
    agents.status === 'failed' ||
    (agents.status === 'found' && agents.reports.every(({ status }) => status !== 'ready'));
  return [
    noneIsReady
      ? step('agents.find', 'Look again, once that is fixed')
      : step('session.add', `Add a session in ${cleanLine(shortPath(scene.cwd, { home: scene.home }))}`),
    ...(scene.banner === null ? [step('demo.start', 'Try the demo: no account, no cost')] : []),
  ];
}
