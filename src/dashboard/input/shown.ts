import { goalReviewShown } from '../goals/goal-review.ts';
import { grantReviewShown } from '../grants/grant-review.ts';
import { requestShown } from '../inbox/bar.ts';
import type { Scene } from '../scene.ts';
import { landingShown } from '../work/landing-page.ts';

/** Names what is on screen to be decided on. The guard starts over whenever this changes. */
export function contentShown(scene: Scene): string | null {
  const { focus } = scene.view;
  if (focus.type === 'landing') return landingShown(scene, focus);
  if (focus.type === 'goal-form') return goalReviewShown(scene, focus);
  return focus.type === 'grant-form' ? grantReviewShown(scene, focus) : requestShown(scene);
}
