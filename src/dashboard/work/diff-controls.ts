import { whyNotDriven } from '../../model/elsewhere.ts';
import { plural } from '../../model/format.ts';
import type { MessageMode } from '../../model/message.ts';
import { createEditor } from '../../terminal/editor/editor.ts';
import { type ActionGroup, type Handler, withFocus } from '../core/action.ts';
import { call, notify } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { whenConnected } from '../machines/machines.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { draftAbout, recallAdvice, rememberMessage } from '../writing/drafts.ts';
import { type Comment, commentsMessage, commentsOf, withComment, withComments } from './comments.ts';
import { EDIT_LINE } from './diff-editor.ts';
import { type DiffFocus, updateDiff } from './diff-view.ts';
import { TAKING_BACK_KEYS } from './discard.ts';
import { rowOfSpot, spotAt } from './flat-diff.ts';
import { openMerge } from './merge-page.ts';

const NO_COMMENTS = 'There are no comments.';

function commentAtCursor(
  { view }: Scene,
  { session, part, flat, cursor, comment }: DiffFocus,
): Comment | undefined {
  const comments = commentsOf(view, session);
  if (part === 'comments') return comments[Math.min(comment, comments.length - 1)];
  const spot = flat && spotAt(flat, cursor);
  const row = flat && spot && rowOfSpot(flat, spot);
  return flat && row !== null ? comments.find((other) => rowOfSpot(flat, other) === row) : undefined;
}

/** The comments stay until the supervisor has them. */
function send(mode: MessageMode): Handler {
  return whenConnected(
    withFocus('diff', (scene, focus) => {
      const { session, flat } = focus;
      const comments = commentsOf(scene.view, session);
      const record = recordOf(scene, session);
      if (comments.length === 0 || !record) return NO_COMMENTS;
      if (focus.isSubmitting) return 'The comments are on their way.';
      const ended = (later: Scene) =>
        updateDiff(later, session, (diff) => ({ ...diff, isSubmitting: false }));
      const done = (later: Scene) => {
        const sent = new Set(comments.map((comment) => JSON.stringify(comment)));
        const left = commentsOf(later.view, session).filter((comment) => !sent.has(JSON.stringify(comment)));
        return {
          ...ended(later),
          ...withComments(later.view, session, left),
          ...notify('done', `Sent ${plural(comments.length, 'comment')} as a ${mode}.`),
        };
      };
      const text = commentsMessage(comments, flat);
      return (
        whyNotDriven(record.session) ??
        whyUnseen(scene.view, draftAbout('comments', session)) ?? {
          focus: { ...focus, isSubmitting: true, part: 'lines' },
          effect: call('message/send', { session, text, mode }, { done, failed: ended }),
        }
      );
    }),
  );
}

export function ifAnyFiles(hint: string) {
  return ({ view: { focus } }: Scene) => (focus.type === 'diff' && focus.flat?.rows.length ? hint : null);
}

export const DIFF_CONTROLS: ActionGroup = {
  title: 'Diff, unless only watching',
  actions: [
    {
      id: 'diff.comment',
      keys: ['c', 'enter'],
      title: 'Comment on this line or file, or edit the comment',
      hint: (scene) => {
        const { focus } = scene.view;
        return focus.type === 'diff' && commentAtCursor(scene, focus) ? 'edit' : 'comment';
      },
      applies: ({ view: { focus } }) => focus.type === 'diff' && focus.part !== 'files',
      run: withFocus('diff', (scene, focus) => {
        const { flat, part, cursor } = focus;
        const written = commentAtCursor(scene, focus);
        const spot = written ?? (flat && part === 'lines' ? spotAt(flat, cursor) : null);
        if (!spot) return 'There is nothing here to comment on.';
        return {
          focus: { ...focus, writing: { what: 'comment', spot, editor: createEditor(written?.text) } },
        };
      }),
    },
    {
      id: 'diff.steer',
      keys: ['s'],
      title: 'Send all comments as one steer',
      hint: 'send',
      caution: 'alone',
      run: send('steer'),
    },
    {
      id: 'diff.follow-up',
      keys: ['f'],
      title: 'Send all comments as one follow-up',
      hint: 'follow-up',
      caution: 'alone',
      run: send('follow-up'),
    },
    {
      id: 'diff.uncomment',
      keys: ['D'],
      title: 'Remove the comment',
      hint: 'remove',
      caution: 'alone',
      run: withFocus('diff', (scene, focus) => {
        const comment = commentAtCursor(scene, focus);
        if (!comment) return 'There is no comment here.';
        return {
          ...withComment(scene.view, focus.session, comment, ''),
          history: rememberMessage(scene.view.history, comment.text),
          ...notify('done', `Removed. ${recallAdvice(scene)}`),
        };
      }),
    },
    {
      id: 'diff.comments',
      keys: ['m'],
      title: 'List the comments, or the lines again',
      hint: ({ view: { focus } }) => (focus.type === 'diff' && focus.part === 'comments' ? null : 'comments'),
      run: withFocus('diff', ({ view }, focus) => {
        if (focus.part === 'comments') return { focus: { ...focus, part: 'lines' } };
        const hasAny = commentsOf(view, focus.session).length > 0;
        return hasAny ? { focus: { ...focus, part: 'comments', comment: 0 } } : NO_COMMENTS;
      }),
    },
    {
      id: 'diff.merge',
      keys: [],
      sameKeysAs: 'session.merge',
      title: 'Merge at once, untested: see what would happen',
      hint: ifAnyFiles('merge'),
      caution: 'last',
      run: openMerge('merge'),
    },
    {
      id: 'diff.commit',
      keys: ['C'],
      title: 'Commit: see what would happen',
      hint: ifAnyFiles('commit'),
      caution: 'last',
      run: openMerge('commit'),
    },
    EDIT_LINE,
    ...TAKING_BACK_KEYS,
  ],
};
