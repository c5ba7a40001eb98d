import { goalFormPage } from '../src/dashboard/goals/goal-form-page.ts';
import { goalPage } from '../src/dashboard/goals/goal-page.ts';
import { goalReviewPage } from '../src/dashboard/goals/goal-review.ts';
import type { Scene } from '../src/dashboard/scene.ts';
import { Rows } from './Rows.tsx';

/** A goal in the making, or how one stands. */
export function GoalPages({ scene }: { scene: Scene }) {
  const { focus } = scene.view;
  const page =
    focus.type === 'goal-form'
      ? (goalReviewPage(scene) ?? goalFormPage(scene, focus.session))
      : goalPage(scene);
  return <Rows lines={page?.lines ?? []} width={scene.size.columns} />;
}
