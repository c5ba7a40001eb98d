import { Box } from 'ink';
import { Fragment } from 'react';
import type { Scene } from '../src/dashboard/core/scene.ts';
import { staleness } from '../src/dashboard/machines/machines.ts';
import { watchdogWarning } from '../src/dashboard/session/watchdogs.ts';
import { turnsOf } from '../src/dashboard/turns/known-turns.ts';
import { gridOf } from '../src/dashboard/wall/grid.ts';
import { moreLine, whyEmpty } from '../src/dashboard/wall/lines.ts';
import { tiledItems } from '../src/dashboard/wall/transcripts.ts';
import { theme } from '../src/dashboard/widgets/theme.ts';
import { formatAge } from '../src/model/format.ts';
import type { SessionRecord } from '../src/model/overview.ts';
import { span } from '../src/terminal/styled.ts';
import { Divider, Part, Rows, Rule } from './Rows.tsx';
import { Tile } from './Tile.tsx';

/** Several live sessions side by side, in the place of the list and the pane. */
export function Wall({ scene }: { scene: Scene }) {
  const { cells, more, countsMore } = gridOf(scene.settled ?? scene);
  const { columns: width } = scene.size;
  if (more.length === 0 && !cells.flat().some(({ record }) => record))
    return <Rows lines={[[span(whyEmpty(scene), theme.quiet)]]} width={width} />;
  return (
    <>
      {cells.map((row, down) => (
        <Box key={down} flexShrink={0}>
          {row.map(({ record, columns, rows }, across) => (
            <Fragment key={across}>
              {across > 0 && <Divider height={rows} />}
              <Part width={columns} height={rows}>
                {record ? drawTile(scene, record, columns, rows) : <Rule width={columns} />}
              </Part>
            </Fragment>
          ))}
        </Box>
      ))}
      {countsMore && <Rows lines={[moreLine(more)]} width={width} />}
    </>
  );
}

/** A tile gets plain values and no scene, so that it is worked out and drawn only when one of them changes. */
function drawTile(scene: Scene, record: SessionRecord, columns: number, rows: number) {
  const { view, now } = scene;
  const { session } = record;
  return (
    <Tile
      key={session.id}
      record={record}
      items={tiledItems(scene, session.id)}
      turns={turnsOf(view, session.id).byId}
      languages={view.languages}
      age={formatAge(now - session.stateSince)}
      warning={watchdogWarning(session, now)}
      stale={staleness(scene, session.id)}
      hasCursor={session.id === view.selected}
      spoken={scene.spoken}
      columns={columns}
      rows={rows}
    />
  );
}
