/** `/model NAME` and `/effort LEVEL`. An agent takes more names than it lists, so another one is set, with a warning. */

import { nearest } from '../../config/nearest.ts';
import type { AgentReport } from '../../model/agent.ts';
import { hostOf } from '../../model/host.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Change, type Effect, notify } from '../core/change.ts';
import { agentName, changeSettings, upcoming } from '../session/settings.ts';

type Setting = 'model' | 'effort';

/** The list can take seconds, so the change does not wait for it. */
export function setByName(session: Session, key: Setting, name: string): Effect {
  const check: Effect = async ({ source }) => {
    const only = agentName(session);
    const [report] = await source.call('agent/list', { only }, hostOf(session.id)).catch(() => []);
    return () => warnIfUnlisted(key, name, listed(session, key, report?.models ?? []));
  };
  return changeSettings(session, { [key]: name }, check);
}

function listed(session: Session, key: Setting, models: AgentReport['models']): string[] {
  if (key === 'model') return models.map(({ id }) => id);
  return models.find(({ id }) => id === upcoming(session, 'model'))?.efforts ?? [];
}

function warnIfUnlisted(key: Setting, name: string, names: string[]): Change {
  if (names.length === 0 || names.includes(name)) return {};
  const guess = nearest(name, names);
  const advice = guess ? `Did you mean ${guess}?` : `/${key} shows the list.`;
  return notify('failed', cleanLine(`Set, but the agent lists no ${key} ${name}. ${advice}`));
}
