/** One key for the marked sessions: which of them it applies to, a call for each, and one notice for all. */

import type { Source } from '../../api/source.ts';
import { plural } from '../../model/format.ts';
import { hostOf } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { describeError } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { type Change, type Effect, notify } from '../core/change.ts';
import type { Scene } from '../core/scene.ts';
import { whyAway } from '../machines/machines.ts';

const NAMES_SHOWN = 3;

/** A session that was left out, or whose call failed. */
export interface Remark {
  name: string;
  text: string;
}

export function sortOut(
  scene: Scene,
  records: readonly SessionRecord[],
  obstacle: (record: SessionRecord) => string | null,
): { fit: SessionRecord[]; leftOut: Remark[] } {
  const judged = records.map((record) => ({
    record,
    text: whyAway(scene, hostOf(record.session.id)) ?? obstacle(record),
  }));
  return {
    fit: judged.filter(({ text }) => text === null).map(({ record }) => record),
    leftOut: judged.flatMap(({ record, text }) => (text === null ? [] : { name: record.session.name, text })),
  };
}

/** Sessions with the same remark share it, and one that starts with its session's name is not named twice. */
export function describeRemarks(remarks: readonly Remark[]): string[] {
  return [...new Set(remarks.map(({ text }) => text))].map((text) => {
    const names = remarks.filter((remark) => remark.text === text).map(({ name }) => name);
    return names.length === 1 && text.startsWith(`${names[0]} `) ? text : `${names.join(', ')}: ${text}`;
  });
}

export function nameSessions(sessions: readonly Session[]): string {
  return sessions.length > NAMES_SHOWN
    ? plural(sessions.length, 'session')
    : sessions.map(({ name }) => name).join(', ');
}

interface Round {
  sessions: readonly Session[];
  leftOut: readonly Remark[];
  /** Gives what the person must be told of this session, if anything. */
  call(source: Source, session: Session): Promise<string | undefined>;
  /** For those whose call went through: what to say, and what else changes. */
  done(scene: Scene, sessions: Session[]): Change & { text: string };
}

/** One failure holds up no other session. */
export function callEach({ sessions, leftOut, call, done }: Round): Effect {
  return async ({ source }) => {
    const outcomes = await Promise.all(
      sessions.map((session) =>
        call(source, session).then(
          (text) => ({ session, isDone: true, text }),
          (error: unknown) => ({ session, isDone: false, text: describeError(error) }),
        ),
      ),
    );
    const passed = outcomes.filter(({ isDone }) => isDone).map(({ session }) => session);
    const told = outcomes.flatMap(({ session: { name }, text }) => (text ? { name, text } : []));
    const remarks = describeRemarks([...told, ...leftOut]);
    return (scene) => {
      const { text, ...change } = passed.length > 0 ? done(scene, passed) : { text: '' };
      return {
        ...change,
        ...notify(remarks.length > 0 ? 'failed' : 'done', [text, ...remarks].join(' ').trim()),
      };
    };
  };
}

export function withoutMarks({ view }: Scene): Change {
  return view.pane === 'list' && view.marked.length > 0 ? { marked: [] } : {};
}
