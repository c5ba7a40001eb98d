/** What the keys of the approval bar know of it. */

import type { Request } from '../../model/request.ts';
import { type Bar, barOf } from '../inbox/bar.ts';
import type { Scene } from '../scene.ts';
import type { FocusOn } from '../view.ts';
import { type Outcome, type Run, withFocus } from './action.ts';

export interface AtBar {
  scene: Scene;
  focus: FocusOn<'approval'>;
  bar: Bar;
  request: Request;
  key: string;
}

export function atBar(run: (at: AtBar) => Outcome): Run {
  return withFocus('approval', (scene, focus, key) => {
    const bar = barOf(scene);
    return bar?.readable
      ? run({ scene, focus, bar, request: bar.request, key })
      : 'Enlarge the window to read it.';
  });
}

export function isClipped(scene: Scene): boolean {
  return (barOf(scene)?.below ?? 0) > 0;
}
