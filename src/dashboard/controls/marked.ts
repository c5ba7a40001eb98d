/** While sessions are marked, a session key acts on all of them after one confirmation, or says that it cannot. */

import { plural } from '../../model/format.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { confirm } from '../confirm/confirm-page.ts';
import type { Action, ActionResult, Handler } from '../core/action.ts';
import { notify } from '../core/change.ts';
import { withAdvice } from '../core/lookup.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { type ActionId, PANE } from '../core/view.ts';
import { markedRecords } from '../list/marks.ts';
import { theme } from '../widgets/theme.ts';
import { BATCHES } from './batches.ts';
import { type Batch, carryOut, describeRemarks, sortOut } from './several.ts';

/** They only show the selected session, which helps in deciding whether to mark it, or are about no session. */
const UNAFFECTED: readonly ActionId[] = ['diff.open', 'session.jump', 'session.undo-archive'];
/** They see to the marked sessions by themselves. */
const FOR_SEVERAL: readonly ActionId[] = ['session.pin', 'session.land'];

export function heedingMarks(action: Action): Action {
  if (UNAFFECTED.includes(action.id) || FOR_SEVERAL.includes(action.id)) return action;
  const batchFor = BATCHES[action.id];
  return batchFor ? forAllMarked(action, batchFor) : forOneOnly(action);
}

function forAllMarked(action: Action, batchFor: (marked: readonly SessionRecord[]) => Batch): Action {
  const { hint, applies } = action;
  const hasMarks = (scene: Scene) => markedRecords(scene).length > 0;
  return {
    ...diverted(action, hasMarks, (scene) => ask(scene, batchFor(markedRecords(scene)))),
    applies: applies && ((scene) => hasMarks(scene) || applies(scene)),
    hint(scene) {
      if (!hasMarks(scene)) return typeof hint === 'function' ? hint(scene) : (hint ?? null);
      const batch = batchFor(markedRecords(scene));
      return `${batch.verb.toLowerCase()} ${sortOut(scene, markedRecords(scene), batch).fit.length}`;
    },
  };
}

/** It would seem to act on the marked sessions, and in fact act on the selected one. */
function forOneOnly(action: Action): Action {
  const isAmbiguous = (scene: Scene) =>
    markedRecords(scene).some(({ session }) => session.id !== scene.view.selected);
  return diverted(action, isAmbiguous, (scene) =>
    withAdvice(scene, 'That is for one session', 'list.unmark', 'clears the marks'),
  );
}

function diverted(
  action: Action,
  when: (scene: Scene) => boolean,
  instead: (scene: Scene) => ActionResult,
): Action {
  const { run, palette, isAvailable } = action;
  const divert =
    (usual: Handler): Handler =>
    (scene, key) =>
      when(scene) ? instead(scene) : usual(scene, key);
  return {
    ...action,
    run: divert(run),
    palette: typeof palette === 'function' ? divert(palette) : palette,
    isAvailable:
      isAvailable && ((scene) => (when(scene) ? typeof instead(scene) !== 'string' : isAvailable(scene))),
  };
}

function ask(scene: Scene, batch: Batch): ActionResult {
  const ids = markedRecords(scene).map(({ session }) => session.id);
  const recordsAt = (now: Scene) => ids.flatMap((id) => recordOf(now, id) ?? []);
  const { fit, leftOut } = sortOut(scene, markedRecords(scene), batch);
  if (fit.length === 0) return describeRemarks(leftOut).join(' ');
  const lines = (now: Scene, width: number) => consequenceLines(now, recordsAt(now), batch, width);
  return confirm({
    answer: batch.answer,
    subject: fit[0]?.session.id,
    from: PANE,
    question: (now) => `${batch.verb} ${plural(sortOut(now, recordsAt(now), batch).fit.length, 'session')}?`,
    lines,
    act: (now) =>
      lines(now, now.size.columns - 2).length >= now.size.rows
        ? notify('ignored', 'Nothing was done, as not all of them fit the window. Enlarge it, or mark fewer.')
        : { marked: [], effect: carryOut(now, recordsAt(now), batch) },
  });
}

function consequenceLines(scene: Scene, records: SessionRecord[], batch: Batch, width: number): Line[] {
  const { fit, leftOut } = sortOut(scene, records, batch);
  const consequences = fit.map((record) => ({ name: record.session.name, text: batch.consequence(record) }));
  return [
    ...describeRemarks(consequences).map((text) => span(cleanLine(text))),
    ...describeRemarks(leftOut).map((text) => span(`Left out: ${cleanLine(text)}`, theme.quiet)),
  ].flatMap((text) => wrap([text], width));
}
