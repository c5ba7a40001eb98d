import type { Line } from '../../terminal/styled.ts';
import type { Position } from '../../terminal/terminal.ts';
import { formPage } from '../form/form-page.ts';
import { goalFormPage } from '../goals/goal-form-page.ts';
import { goalPage } from '../goals/goal-page.ts';
import { goalReviewPage } from '../goals/goal-review.ts';
import { grantFormPage } from '../grants/grant-form-page.ts';
import { grantReviewPage } from '../grants/grant-review.ts';
import { grantsPage } from '../grants/grants-page.ts';
import { ledgerPage } from '../ledger/ledger-page.ts';
import { handoffPage } from '../moves/handoff-page.ts';
import { importPage } from '../moves/import-picker.ts';
import { perScene } from '../scene.ts';
import { focusBehind } from '../view.ts';
import { diffPage } from '../work/diff-page.ts';
import { landingPage } from '../work/landing-page.ts';

/** The page that takes the body of the window, if one does. */
export const shownPage = perScene((scene): { lines: Line[]; cursor?: Position | null } | null => {
  const focus = focusBehind(scene.view.focus);
  switch (focus.type) {
    case 'form':
      return formPage(scene);
    case 'grant-form':
      return grantReviewPage(scene) ?? grantFormPage(scene, focus.form);
    case 'grants':
      return grantsPage(scene, focus);
    case 'ledger':
      return ledgerPage(scene, focus);
    case 'goal-form':
      return goalReviewPage(scene) ?? goalFormPage(scene, focus.session);
    case 'goal':
      return goalPage(scene);
    case 'diff':
      return diffPage(scene);
    case 'landing':
      return landingPage(scene);
    case 'import':
      return importPage(scene, focus);
    case 'handoff':
      return handoffPage(scene, focus);
    default:
      return null;
  }
});
