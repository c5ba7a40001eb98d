/** The keys at a stop. They do what they do anywhere, and then lead on. */

import { whyNotDriven } from '../../model/elsewhere.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { toggleArchived } from '../controls/archive.ts';
import { type ActionGroup, type ActionResult, withSession } from '../core/action.ts';
import { andThen, type Change, type Effect } from '../core/change.ts';
import { expectLateKey, expectProse } from '../core/guard.ts';
import { type Scene, selectedRecord } from '../core/scene.ts';
import type { Notice } from '../core/view.ts';
import { canHandBack, handBack } from '../landing/hand-back.ts';
import { whenConnected } from '../machines/machines.ts';
import { mainPane, transcriptOf } from '../pane/pane.ts';
import { scrollBy, transcriptWindow } from '../pane/reading.ts';
import { screenful } from '../pane/transcript-actions.ts';
import { goOnAfter } from './go-on.ts';
import { stopInSight } from './round.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    next: 'reply' | 'hand-back' | 'archive' | 'later' | 'read-on';
  }
}

/** Elsewhere the composer stays open, so a second message may be on its way. It must trigger nothing here. */
function afterReply(scene: Scene): Change {
  return { ...goOnAfter(scene, 'dealt-with'), guard: expectProse(scene.view.guard, scene.now) };
}

function archive(scene: Scene): ActionResult {
  const record = selectedRecord(scene);
  if (!record || record.session.archived) return 'It is archived already.';
  const archived = toggleArchived(scene, [record]);
  if (typeof archived === 'string') return archived;
  const onward = withLateKey(scene, goOnAfter(scene, 'dealt-with'));
  const effect = archived.effect && followedBy(archived.effect, onward.notice);
  return andThen(scene, { ...archived, effect }, () => onward);
}

function handBackAndGoOn(scene: Scene, { session }: SessionRecord): ActionResult {
  const onward = withLateKey(scene, goOnAfter(scene, 'dealt-with'));
  const effect = followedBy(handBack(session), onward.notice);
  return whyNotDriven(session) ?? andThen(scene, { effect }, () => onward);
}

/** The word of what was done comes later, and must not wipe out the end of the round. */
function followedBy(effect: Effect, end: Notice | null | undefined): Effect {
  return async (ports) => {
    const update = await effect(ports);
    return (scene) => {
      const { notice, ...change } = update?.(scene) ?? {};
      if (!notice) return change;
      const keepsEnd = end && notice.tone === 'done';
      return { ...change, notice: keepsEnd ? { ...notice, text: `${end.text} ${notice.text}` } : notice };
    };
  };
}

/** One press too many would otherwise act on the list. */
function withLateKey({ view, now }: Scene, onward: Change): Change {
  return onward.round?.at ? onward : { ...onward, guard: expectLateKey(view.guard, now, []) };
}

export const AT_STOP: ActionGroup = {
  title: 'At what needs you next',
  actions: [
    {
      id: 'next.reply',
      keys: ['s'],
      sameKeysAs: 'session.steer',
      title: 'Reply, and go on once that is sent',
      run: withSession(
        (_, { session }) =>
          whyNotDriven(session) ?? {
            focus: { type: 'composer', session: session.id, mode: 'steer', afterSend: afterReply },
          },
      ),
    },
    {
      id: 'next.archive',
      keys: ['A'],
      sameKeysAs: 'session.archive',
      title: 'Archive it, and go on',
      caution: 'decision',
      shown: (scene) => (transcriptOf(mainPane(scene)) && stopInSight(scene)?.key) ?? null,
      run: archive,
    },
    {
      id: 'next.hand-back',
      keys: ['H'],
      spareKeys: [],
      title: 'Hand what stopped its landing to the agent, and go on',
      caution: 'decision',
      applies: (scene) => canHandBack(selectedRecord(scene)?.session),
      shown: (scene) => stopInSight(scene)?.key ?? null,
      run: whenConnected(withSession(handBackAndGoOn)),
    },
    {
      id: 'next.later',
      keys: ['l'],
      spareKeys: ['ctrl+o'],
      title: 'Leave it for later, and go on. A result stays unread',
      caution: 'last',
      palette: true,
      applies: (scene) => stopInSight(scene) !== null,
      run: (scene) => goOnAfter(scene, 'left'),
    },
    {
      id: 'next.read-on',
      keys: ['space'],
      spareKeys: [],
      title: 'Read on',
      hint: 'read on',
      caution: 'harmless',
      applies: (scene) => scene.view.reading.picked === null && !transcriptWindow(mainPane(scene)).atEnd,
      run: (scene) => scrollBy(mainPane(scene), screenful(scene)),
    },
  ],
};
