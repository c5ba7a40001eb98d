/** Decides when the person is called, and with what words. */

import { type Alert, alertOfChangedFile, alertOfEnd, alertsBetween } from '../../model/alert.ts';
import { countsOf } from '../../model/counts.ts';
import { changedFilesOf } from '../../model/followed-file.ts';
import { hostOf } from '../../model/host.ts';
import { asksAtRest, needOf } from '../../model/need.ts';
import type { Overview, SessionRecord } from '../../model/overview.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Change, notify, perform } from '../core/change.ts';
import { keepLast } from '../core/memo.ts';
import { layoutOf, type Machine, recordOf, type Scene } from '../core/scene.ts';
import { isBlocked } from '../goals/summary.ts';
import { liveRecords, machinesOf } from '../machines/machines.ts';
import { needYou } from '../session/states.ts';

declare module '../core/view.ts' {
  interface View {
    alerts: Alerts;
  }
}

interface Alerts {
  /** What has been accounted for. It outlasts a lost connection, so the next snapshot shows what was missed. */
  known: Overview | null;
  /** The machines that `known` covers. */
  heard: readonly Machine[];
  /** From when a request is news, on a machine that is heard for the first time. */
  since: number | null;
  pending: readonly (Alert & { at: number })[];
  announcedAt: number;
}

/** Alerts this close together are one. */
const MERGE_MS = 250;
/** The least time between two calls. */
const REST_MS = 2000;
/** Without focus reports, someone who typed this recently gets a moment to show that they are still there. */
const RECENT_KEY_MS = 10_000;
const BENEFIT_OF_DOUBT_MS = 3000;

export function collectAlerts(scene: Scene): Change {
  const { source, view, now } = scene;
  const { overview } = source;
  const { alerts } = view;
  if (!overview || overview === alerts.known) return {};
  const heard = machinesOf(scene).flatMap(({ name, isHeard }) => (isHeard ? [name] : []));
  // A host that is set up anew starts with a first snapshot again.
  const hasLostOne = alerts.heard.some((machine) => !heard.includes(machine));
  const since = hasLostOne ? now : (alerts.since ?? now);
  const before = new Map(alerts.known?.records.map((record) => [record.session.id, record]));
  const knownOf = (record: SessionRecord) =>
    before.get(record.session.id) ??
    (alerts.heard.includes(hostOf(record.session.id))
      ? undefined
      : { ...record, requests: record.requests.filter(({ openedAt }) => openedAt <= since) });
  const raised = alerts.known
    ? overview.records.flatMap((record) => alertsSince(knownOf(record), record))
    : [];
  const end = overview.backlog?.lastEnd;
  if (alerts.known && end && end.at > Math.max(since, alerts.known.backlog?.lastEnd?.at ?? 0))
    raised.push(alertOfEnd(end));
  if (alerts.known && overview.grants !== alerts.known.grants) {
    const told = changedFilesOf(alerts.known.grants ?? []).map(({ path }) => path);
    for (const { path, changedAt } of changedFilesOf(overview.grants ?? []))
      if (changedAt >= since && !told.includes(path)) raised.push(alertOfChangedFile(path));
  }
  const pending = [...alerts.pending, ...raised.map((alert) => ({ ...alert, at: now }))];
  return { alerts: { ...alerts, known: overview, heard, since, pending } };
}

/** A session, or a whole turn, may have come and gone between two looks. */
function alertsSince(known: SessionRecord | undefined, after: SessionRecord): Alert[] {
  if (known === after) return [];
  const before = known ?? {
    ...after,
    requests: [],
    session: { ...after.session, state: 'starting' as const, failure: null, unread: false },
  };
  const hasEndedTurn = after.session.unread && !before.session.unread;
  const turn = hasEndedTurn
    ? ({ purpose: 'work', phase: 'running', startedAt: 0 } as const)
    : before.session.turn;
  return alertsBetween({ ...before, session: { ...before.session, turn } }, after);
}

export function announceAfterMs({ view: { alerts, presence, lastKeyAt }, now }: Scene): number {
  const mayBeLooking = presence === 'unknown' && now - lastKeyAt < RECENT_KEY_MS;
  return Math.max(mayBeLooking ? BENEFIT_OF_DOUBT_MS : MERGE_MS, alerts.announcedAt + REST_MS - now);
}

export function announce(scene: Scene): Change {
  const { alerts, presence, lastKeyAt } = scene.view;
  const isPresent = (since: number) => presence === 'here' || (presence === 'unknown' && lastKeyAt > since);
  const due = alerts.pending.filter(
    (alert) => stillHolds(scene, alert) && !(isPresent(alert.at) && isInSight(scene, alert)),
  );
  if (due.length === 0) return { alerts: { ...alerts, pending: [] } };
  const ends = due.filter(hasNoRow);
  const others = due.filter((alert) => !hasNoRow(alert));
  const text = [...ends.map(describeEnd), wording(scene, others)].filter(Boolean).join('. ');
  return {
    ...endNotice(scene, ends),
    alerts: { ...alerts, pending: [], announcedAt: scene.now },
    effect: perform(({ announcer }) => announcer.announce(text)),
  };
}

function hasNoRow({ backlog, file }: Alert): boolean {
  return Boolean(backlog ?? file);
}

function describeEnd({ name, event, text, file }: Alert): string {
  if (file) return cleanLine(`${name} ${text.replace(/\.$/, '')}`);
  return cleanLine(`${name} ${event === 'needs-you' ? needYou(1) : event}: ${text}`);
}

/** No row stands for a backlog that has ended or for a file, so nothing else on screen would explain the bell. */
function endNotice({ view, purpose }: Scene, ends: Alert[]): Change {
  if (ends.length === 0 || purpose.type !== 'manage' || view.notice?.tone === 'failed') return {};
  const tone = ends.every(({ outcome }) => outcome === 'good') ? 'done' : 'failed';
  return notify(tone, `${ends.map((end) => `The ${describeEnd(end)}.`).join(' ')}`);
}

function stillHolds(scene: Scene, alert: Alert): boolean {
  if (hasNoRow(alert)) return true;
  const record = recordOf(scene, alert.session);
  switch (alert.event) {
    case 'needs-you':
      if (alert.request === null)
        return record !== undefined && (isBlocked(record) || needOf(record) === 'failure');
      return record?.requests.some(({ id }) => id === alert.request) ?? false;
    case 'failed':
      return Boolean(record?.session.failure);
    case 'finished':
      return record?.session.state === 'idle';
  }
}

function isInSight(scene: Scene, alert: Alert): boolean {
  const { request, session } = alert;
  if (hasNoRow(alert)) return false;
  const { bar, paneWidth } = layoutOf(scene);
  return request !== null ? bar > 0 : paneWidth > 0 && session === scene.view.selected;
}

function wording(scene: Scene, alerts: Alert[]): string {
  const [only, ...others] = alerts;
  if (only && others.length === 0) {
    const name = cleanLine(only.name);
    if (only.request !== null) return `${name} ${revealLine(only.text)}`;
    // The end of a turn is not the end of the work, so its own words stand alone.
    if (kindOf(only) === 'finished' && only.text) return `${name}: ${cleanLine(only.text)}`;
    return [`${name} ${verbOf(kindOf(only), 1)}`, cleanLine(only.text)].filter(Boolean).join(': ');
  }
  const eventOf = (alert: Alert) =>
    asksAtRest(recordOf(scene, alert.session)) ? 'needs-you' : kindOf(alert);
  const groups = (['needs-you', 'failed', 'fell-short', 'finished'] as const).flatMap((wanted) => {
    const names = new Set(
      alerts.filter((alert) => eventOf(alert) === wanted).map(({ name }) => cleanLine(name)),
    );
    return names.size > 0 ? [`${[...names].join(', ')} ${verbOf(wanted, names.size)}`] : [];
  });
  return groups.join('. ');
}

/** Only numbers go into it: tmux puts a title into its formats. */
export function titleOf(scene: Scene): string {
  return titleFor(liveRecords(scene));
}

const titleFor = keepLast((records: SessionRecord[]): string => {
  const { needsYou, failed } = countsOf({ records });
  const unread = records.filter(({ session }) => session.state === 'idle' && session.unread).length;
  const parts = [
    needsYou && `${needsYou} ${needYou(needsYou)}`,
    failed && `${failed} failed`,
    unread && `${unread} unread`,
  ];
  return ['reeve', parts.filter(Boolean).join(', ')].filter(Boolean).join(': ');
});

type Kind = Alert['event'] | 'fell-short';

function kindOf({ event, outcome }: Alert): Kind {
  return event === 'finished' && outcome === 'bad' ? 'fell-short' : event;
}

function verbOf(kind: Kind, count: number): string {
  return { 'needs-you': needYou(count), failed: 'failed', 'fell-short': 'fell short', finished: 'replied' }[
    kind
  ];
}
