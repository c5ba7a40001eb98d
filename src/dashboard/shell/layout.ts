/** Shares out the window. Each part takes its rows from what those before it left, so the sum never exceeds it. */

import { cleanLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { summaryLines } from '../attention/absence.ts';
import { inside, ROOMY_ROWS, STRIP_ROWS, type WindowLayout } from '../core/layout.ts';
import { fieldOf, focusedPage, focusInSight, pageOf } from '../core/page.ts';
import { perScene, recordsOf, type Scene, watchesOne } from '../core/scene.ts';
import { barRows } from '../inbox/bar.ts';
import { listWidthBesidePane } from '../list/density.ts';
import { awayLines } from '../machines/machine-lines.ts';
import { machinesOf } from '../machines/machines.ts';
import { restartLines } from '../machines/restart.ts';
import { slimBarRows, whatBarShows } from '../next/slim-bar.ts';
import { wallInFront } from '../wall/wall.ts';
import { editorWidth, showEditor } from '../widgets/editor-rows.ts';
import { theme } from '../widgets/theme.ts';

/** Narrower windows show one pane at a time. */
const TWO_PANES_COLUMNS = 78;
const MENU_OFFERS = 8;

export const layOut = perScene((scene): WindowLayout => {
  const { rows } = scene.size;
  const page = focusedPage(scene);
  const shows = whatShows(scene);
  let left = rows;
  const take = (wanted: number) => {
    const taken = Math.max(0, Math.min(wanted, left));
    left -= taken;
    return taken;
  };

  const dock = take(dockRows(scene));
  const images = page.attached?.(scene, scene.view.focus) ?? [];
  const attached = images.slice(0, take(images.length));
  const menu = take(menuRows(scene));
  const isEveryoneThere = machinesOf(scene).every(({ reach }) => reach.status === 'connected');
  // In a popup, the bar's own title says as much as the header would.
  const header = take(shows === 'inbox' && rows >= 6 && isEveryoneThere ? 0 : 1);
  const keys = take(rows >= 6 ? 1 : 0);
  const rule = take(rows >= ROOMY_ROWS ? 1 : 0);
  const hasSessions = shows === 'panes' || shows === 'wall';
  const hasTranscript =
    shows === 'wall' ? rows >= STRIP_ROWS : hasSessions && paneWidths(scene).paneWidth > 0;
  const barShows = hasSessions ? whatBarShows(scene, hasTranscript) : 'request';
  const hasBar = hasSessions || shows === 'inbox';
  const bar = hasBar ? take(barShows === 'request' ? barRows(scene, left) : slimBarRows(scene, barShows)) : 0;
  // Notices come after the bar, so that none can push a request out of sight.

  const footer = keys + take(keys > 0 && !page.keepsRows ? Math.min(4, noticeLines(scene).length) - 1 : 0);
  const reason = [
    ...awayLines(scene, inside(scene.size.columns)),
    ...(hasSessions || shows === 'welcome' ? restartLines(scene, inside(scene.size.columns)) : []),
    ...(hasSessions ? summaryLines(scene, inside(scene.size.columns)) : []),
  ];
  const away = reason.slice(0, take(Math.min(reason.length, Math.floor(left / 2))));
  const body = left;

  const panes = shows === 'panes' && body > 0 ? paneWidths(scene) : { listWidth: 0, paneWidth: 0 };
  return { header, away, body, bar, barShows, menu, dock, attached, rule, footer, shows, ...panes };
});

export const noticeLines = perScene(({ view: { notice }, size }): Line[] => {
  if (!notice) return [];
  const style = { done: theme.good, ignored: theme.attention, failed: theme.bad }[notice.tone];
  return wrap([span(cleanLine(notice.text.slice(0, 1000)), style)], inside(size.columns));
});

function whatShows(scene: Scene): WindowLayout['shows'] {
  if (pageOf(scene, focusInSight(scene)).body) return 'page';
  if (scene.purpose.type === 'answer') return 'inbox';
  if (recordsOf(scene).length === 0) return 'welcome';
  return wallInFront(scene) ? 'wall' : 'panes';
}

function dockRows(scene: Scene): number {
  const { dock, fieldTitle } = focusedPage(scene);
  if (dock) return 1 + dock(scene, scene.view.focus).lines.length;
  const field = fieldTitle && fieldOf(scene);
  const most = Math.max(1, Math.floor(scene.size.rows / 3));
  return field ? 1 + showEditor(field.editor, editorWidth(scene), most, field.secret).lines.length : 0;
}

function menuRows(scene: Scene): number {
  const offers = focusedPage(scene).menu?.(scene, scene.view.focus)?.entries.length;
  return offers ? Math.min(1 + Math.min(offers, MENU_OFFERS), Math.ceil(scene.size.rows / 3)) : 0;
}

function paneWidths(scene: Scene): Pick<WindowLayout, 'listWidth' | 'paneWidth'> {
  const { view } = scene;
  const { columns, rows } = scene.size;
  if (watchesOne(scene) || view.fillsWindow) return { listWidth: 0, paneWidth: columns };
  if (columns >= TWO_PANES_COLUMNS && rows >= STRIP_ROWS && !scene.spoken) {
    const listWidth = listWidthBesidePane(scene);
    return { listWidth, paneWidth: columns - listWidth - 1 };
  }
  const showsList = (focusedPage(scene).beside?.(scene, view.focus) ?? view.pane) === 'list';
  return showsList ? { listWidth: columns, paneWidth: 0 } : { listWidth: 0, paneWidth: columns };
}
