import { keyOf } from '../src/dashboard/actions/lookup.ts';
import { confirmationLines, confirmationQuestion } from '../src/dashboard/confirmation.ts';
import { layoutOf } from '../src/dashboard/layout.ts';
import type { Scene } from '../src/dashboard/scene.ts';
import { theme } from '../src/dashboard/theme.ts';
import type { FocusOn } from '../src/dashboard/view.ts';
import { span } from '../src/terminal/styled.ts';
import { Part, Rows, Rule } from './Rows.tsx';

export function Confirmation({ scene, focus }: { scene: Scene; focus: FocusOn<'confirm'> }) {
  const { dock } = layoutOf(scene);
  const { columns } = scene.size;
  const question = [span(confirmationQuestion(scene, focus), { ...theme.attention, ...theme.strong })];
  const how = [span(keyOf(scene, `confirm.${focus.deed}`), theme.person), span(' confirms', theme.quiet)];
  return (
    <Part width={columns} height={dock}>
      <Rule title={question} note={how} width={columns} />
      <Rows lines={confirmationLines(scene, focus).slice(0, dock - 1)} width={columns} />
    </Part>
  );
}
