import { shownPage } from '../src/dashboard/pages/shown-page.ts';
import { Rows } from './Rows.tsx';
import { steady } from './steady.ts';

/** A form, a review, a diff or a list that takes the place of the panes. */
export const Page = steady(function Page({ scene }) {
  return <Rows lines={shownPage(scene)?.lines ?? []} width={scene.size.columns} />;
});
