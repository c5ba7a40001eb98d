import { Box, Text } from 'ink';
import { type Layout, layoutOf } from '../src/dashboard/layout.ts';
import { helpPage } from '../src/dashboard/pages/help-page.ts';
import { usagePage } from '../src/dashboard/pages/usage-page.ts';
import type { Scene } from '../src/dashboard/scene.ts';
import { ApprovalBar } from './ApprovalBar.tsx';
import { Columns } from './Columns.tsx';
import { CompletionMenu } from './CompletionMenu.tsx';
import { Composer } from './Composer.tsx';
import { Confirmation } from './Confirmation.tsx';
import { Footer } from './Footer.tsx';
import { Header } from './Header.tsx';
import { MessagePane } from './MessagePane.tsx';
import { Page } from './Page.tsx';
import { Palette } from './Palette.tsx';
import { Part, Rows, Rule } from './Rows.tsx';
import { SessionList } from './SessionList.tsx';
import { Welcome } from './Welcome.tsx';

/** The whole screen, as a function of the scene. No component keeps state or reads keys. */
export function App({ scene }: { scene: Scene }) {
  const { columns, rows } = scene.size;
  const layout = layoutOf(scene);
  const { focus } = scene.view;
  return (
    <Part width={columns} height={rows}>
      {layout.header > 0 && <Header scene={scene} />}
      <Rows lines={layout.away} width={columns} />
      <Part width={columns} height={layout.body}>
        <Body scene={scene} layout={layout} />
      </Part>
      <ApprovalBar scene={scene} />
      <CompletionMenu scene={scene} />
      {focus.type === 'confirm' ? <Confirmation scene={scene} focus={focus} /> : <Composer scene={scene} />}
      <Rows lines={layout.attached} width={columns} />
      {layout.rule > 0 && <Rule width={columns} />}
      <Footer scene={scene} />
    </Part>
  );
}

function Body({ scene, layout }: { scene: Scene; layout: Layout }) {
  switch (layout.shows) {
    case 'inbox':
    case 'welcome':
      return <Welcome scene={scene} />;
    case 'help':
      return <Columns page={helpPage(scene)} height={layout.body} />;
    case 'usage':
      return <Columns page={usagePage(scene)} height={layout.body} />;
    case 'palette':
      return <Palette scene={scene} />;
    case 'panes':
      return (
        <Box>
          {layout.listWidth > 0 && <SessionList scene={scene} />}
          {layout.listWidth > 0 && layout.paneWidth > 0 && (
            <Text dimColor>{Array(layout.body).fill('│').join('\n')}</Text>
          )}
          {layout.paneWidth > 0 && <MessagePane scene={scene} />}
        </Box>
      );
    default:
      return <Page scene={scene} />;
  }
}
