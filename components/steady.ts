import { memo, type ReactNode } from 'react';
import { fieldOf } from '../src/dashboard/core/page.ts';
import { layoutOf, type Scene } from '../src/dashboard/core/scene.ts';
import { hasOnlyStreamed } from '../src/dashboard/core/streaming.ts';
import type { View } from '../src/dashboard/core/view.ts';
import { MINUTE } from '../src/model/time-units.ts';
import { editorText } from '../src/terminal/editor/editor.ts';

interface Props {
  scene: Scene;
}

/** What brings about nearly all frames: an agent's text grows, or a draft is typed. */
type Cause = 'stream' | 'typing';

/** Each key changes these. What the panes show of them goes through other fields, or the layout. */
const OF_EVERY_KEY = new Set<keyof View>(['guard', 'lastKeyAt', 'layoutGuess', 'absence', 'drafts']);
const SHARES = ['body', 'listWidth', 'paneWidth', 'footer'] as const;

/** For a part that shows nothing of these causes. It sits out the frames that only they brought about. */
export function steady(causes: Cause[], Component: (props: Props) => ReactNode) {
  const [hidesStream, hidesTyping] = [causes.includes('stream'), causes.includes('typing')];
  return memo(Component, ({ scene: before }, { scene: after }) => {
    if (after.settled) return hidesStream && after.settled === (before.settled ?? before);
    return (
      hidesTyping &&
      (hidesStream ? hasOnlyStreamed(before.source, after.source) : before.source === after.source) &&
      isSameWindowAndMinute(before, after) &&
      hasOnlyTyped(before, after)
    );
  });
}

function isSameWindowAndMinute(before: Scene, after: Scene): boolean {
  return (
    before.size.columns === after.size.columns &&
    before.size.rows === after.size.rows &&
    Math.floor(before.now / MINUTE) === Math.floor(after.now / MINUTE)
  );
}

function hasOnlyTyped(before: Scene, after: Scene): boolean {
  if (before.view.drafts === after.view.drafts) return false;
  const [was, is] = [fieldOf(before)?.editor, fieldOf(after)?.editor];
  if (!was || !is) return false;
  let field: keyof View;
  for (field in after.view)
    if (before.view[field] !== after.view[field] && !OF_EVERY_KEY.has(field)) return false;
  return (
    Object.entries(after.view.drafts).every(
      ([key, draft]) => draft === is || draft === before.view.drafts[key],
    ) &&
    // The list marks a session that has a draft.
    (editorText(was) === '') === (editorText(is) === '') &&
    SHARES.every((share) => layoutOf(before)[share] === layoutOf(after)[share])
  );
}
