import { Box } from 'ink';
import { layoutOf, type Scene } from '../src/dashboard/core/scene.ts';
import { mainPane } from '../src/dashboard/pane/pane.ts';
import { ApprovalBar } from './ApprovalBar.tsx';
import { CompletionMenu } from './CompletionMenu.tsx';
import { Dock } from './Dock.tsx';
import { Footer } from './Footer.tsx';
import { Header } from './Header.tsx';
import { MessagePane } from './MessagePane.tsx';
import { PageBody } from './PageBody.tsx';
import { Divider, Part, Rows, Rule } from './Rows.tsx';
import { SessionList } from './SessionList.tsx';
import { SlimBar } from './SlimBar.tsx';
import { steady } from './steady.ts';
import { Wall } from './Wall.tsx';
import { Welcome } from './Welcome.tsx';

export const render = (scene: Scene) => <App scene={scene} />;

/** The whole screen, as a function of the scene. No component keeps state or reads keys. */
export function App({ scene }: { scene: Scene }) {
  const { columns, rows } = scene.size;
  const layout = layoutOf(scene);

  return (
    <Part width={columns} height={rows}>
      {layout.header > 0 && <Header scene={scene} />}
      <Rows lines={layout.away} width={columns} />
      <Part width={columns} height={layout.body}>
        <Middle scene={scene} />
      </Part>
      <ApprovalBar scene={scene} />
      <SlimBar scene={scene} />
      <CompletionMenu scene={scene} />
      <Dock scene={scene} />
      <Rows lines={layout.attached} width={columns} />
      {layout.rule > 0 && <Rule width={columns} />}
      <Footer scene={scene} />
    </Part>
  );
}

function Middle({ scene }: { scene: Scene }) {
  switch (layoutOf(scene).shows) {
    case 'inbox':
    case 'welcome':
      return <Welcome scene={scene} />;
    case 'page':
      return <PageBody scene={scene} />;
    case 'wall':
      return <Wall scene={scene} />;
    case 'panes':
      return <Panes scene={scene} />;
  }
}

const Panes = steady(['typing'], function Panes({ scene }) {
  const { listWidth, paneWidth, body } = layoutOf(scene);
  return (
    <Box>
      {listWidth > 0 && <SessionList scene={scene} />}
      {listWidth > 0 && paneWidth > 0 && <Divider height={body} />}
      {paneWidth > 0 && <MessagePane pane={mainPane(scene)} />}
    </Box>
  );
});
