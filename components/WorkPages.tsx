import { handoffPage } from '../src/dashboard/moves/handoff-page.ts';
import { importLines } from '../src/dashboard/moves/import-picker.ts';
import type { Scene } from '../src/dashboard/scene.ts';
import { diffPage } from '../src/dashboard/work/diff-page.ts';
import { landingPage } from '../src/dashboard/work/landing-page.ts';
import type { Line } from '../src/terminal/styled.ts';
import { Rows } from './Rows.tsx';
import { steady } from './steady.ts';

/** A diff, a commit or merge to confirm, the stored sessions, or a hand-off. */
export const WorkPages = steady(function WorkPages({ scene }) {
  return <Rows lines={linesOf(scene)} width={scene.size.columns} />;
});

function linesOf(scene: Scene): Line[] {
  const { focus } = scene.view;
  if (focus.type === 'import') return importLines(scene, focus);
  if (focus.type === 'handoff') return handoffPage(scene, focus).lines;
  return (diffPage(scene) ?? landingPage(scene))?.lines ?? [];
}
