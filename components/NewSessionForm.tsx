import { formPage } from '../src/dashboard/form/form-page.ts';
import type { Scene } from '../src/dashboard/scene.ts';
import { Rows } from './Rows.tsx';

export function NewSessionForm({ scene }: { scene: Scene }) {
  return <Rows lines={formPage(scene).lines} width={scene.size.columns} />;
}
