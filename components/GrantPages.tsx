import { grantFormPage } from '../src/dashboard/grants/grant-form-page.ts';
import { reviewPage } from '../src/dashboard/grants/grant-review.ts';
import { grantsPage } from '../src/dashboard/grants/grants-page.ts';
import { ledgerPage } from '../src/dashboard/ledger/ledger-page.ts';
import type { Scene } from '../src/dashboard/scene.ts';
import { focusBehind } from '../src/dashboard/view.ts';
import type { Line } from '../src/terminal/styled.ts';
import { Rows } from './Rows.tsx';

/** A grant in the making, the list of grants, or the ledger. */
export function GrantPages({ scene }: { scene: Scene }) {
  return <Rows lines={linesOf(scene)} width={scene.size.columns} />;
}

function linesOf(scene: Scene): Line[] {
  const focus = focusBehind(scene.view.focus);
  switch (focus.type) {
    case 'grant':
      return (reviewPage(scene) ?? grantFormPage(scene, focus.form)).lines;
    case 'grants':
      return grantsPage(scene, focus).lines;
    case 'ledger':
      return ledgerPage(scene, focus).lines;
    default:
      return [];
  }
}
