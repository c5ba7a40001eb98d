/** Shares out the window. Each part takes its rows from what those before it left, so the sum never exceeds it. */

import { cleanLine } from '../terminal/clean.ts';
import { type Line, span } from '../terminal/styled.ts';
import { wrap } from '../terminal/wrap.ts';
import { summaryLines } from './absence.ts';
import { confirmationLines } from './confirmation.ts';
import { barRequest } from './inbox/inbox.ts';
import { requestLines, whyAskedLines } from './inbox/request-lines.ts';
import { awayLines } from './machines/machine-lines.ts';
import { machinesOf } from './machines/machines.ts';
import { perScene, recordsOf, type Scene, watchesOne } from './scene.ts';
import { theme } from './theme.ts';
import { type Focus, focusBehind } from './view.ts';
import { menuOf } from './writing/completion.ts';
import { showEditor } from './writing/editor-rows.ts';
import { fieldOf } from './writing/field.ts';
import { attachedLines } from './writing/images.ts';

/** Narrower windows show one pane at a time. */
const TWO_PANES_COLUMNS = 78;
/** Shorter windows are a strip: the counts, and the next request. */
const STRIP_ROWS = 8;
const ROOMY_ROWS = 20;
/** What a focused request leaves to the panes in a roomy window, until it is expanded. */
const PANES_KEEP_ROWS = 4;
const MENU_OFFERS = 8;

/** The kinds of focus that take the body of the window for themselves. */
const PAGES = [
  'form',
  'help',
  'usage',
  'palette',
  'grant-form',
  'grants',
  'ledger',
  'diff',
  'landing',
  'import',
  'handoff',
  'goal',
  'goal-form',
] as const satisfies Focus['type'][];

export type Body = 'panes' | 'inbox' | 'welcome' | (typeof PAGES)[number];

/** Heights, from top to bottom. */
export interface Layout {
  header: number;
  /** Why a machine is away, or what happened while the person was. */
  away: Line[];
  body: number;
  bar: number;
  /** Completions for the composer. */
  menu: number;
  /** The composer, or whatever else is being typed or confirmed. */
  dock: number;
  /** The images that go with the message in the composer. */
  attached: Line[];
  rule: number;
  footer: number;
  shows: Body;
  /** 0 for a pane that is not shown. */
  listWidth: number;
  paneWidth: number;
}

export const layoutOf = perScene((scene): Layout => {
  const { rows } = scene.size;
  const shows = bodyOf(scene);
  let left = rows;
  const take = (wanted: number) => {
    const taken = Math.max(0, Math.min(wanted, left));
    left -= taken;
    return taken;
  };

  const dock = take(dockRows(scene));
  const images = scene.view.focus.type === 'composer' ? attachedLines(scene, inside(scene.size.columns)) : [];
  const attached = images.slice(0, take(images.length));
  const menu = take(menuRows(scene));
  const isEveryoneThere = machinesOf(scene).every(({ reach }) => reach.status === 'connected');
  // In a popup, the bar's own title says as much as the header would.
  const header = take(shows === 'inbox' && rows >= 6 && isEveryoneThere ? 0 : 1);
  const keys = take(rows >= 6 ? 1 : 0);
  const rule = take(rows >= ROOMY_ROWS ? 1 : 0);
  const bar = take(shows === 'panes' || shows === 'inbox' ? barRows(scene, left) : 0);
  // Notices come after the bar, so that none can push a request out of sight. Nor may one cut a grant short.
  const mayGrant = shows === 'grant-form' || shows === 'goal-form';
  const footer = keys + take(keys > 0 && !mayGrant ? Math.min(4, noticeLines(scene).length) - 1 : 0);
  const reason = [
    ...awayLines(scene, inside(scene.size.columns)),
    ...(shows === 'panes' ? summaryLines(scene, inside(scene.size.columns)) : []),
  ];
  const away = reason.slice(0, take(Math.min(reason.length, Math.floor(left / 2))));
  const body = left;

  const panes = shows === 'panes' && body > 0 ? paneWidths(scene) : { listWidth: 0, paneWidth: 0 };
  return { header, away, body, bar, menu, dock, attached, rule, footer, shows, ...panes };
});

/** The cells left for text in a part of this width, which has a margin on either side. */
export function inside(width: number): number {
  return Math.max(1, width - 2);
}

export const noticeLines = perScene(({ view: { notice }, size }): Line[] => {
  if (!notice) return [];
  const style = { done: theme.good, ignored: theme.attention, failed: theme.bad }[notice.tone];
  return wrap([span(cleanLine(notice.text.slice(0, 1000)), style)], inside(size.columns));
});

function bodyOf(scene: Scene): Body {
  const { type } = focusBehind(scene.view.focus);
  const page = PAGES.find((name) => name === type);
  if (page) return page;
  if (scene.purpose.type === 'answer') return 'inbox';
  return recordsOf(scene).length === 0 ? 'welcome' : 'panes';
}

function dockRows(scene: Scene): number {
  const { focus } = scene.view;
  if (focus.type === 'confirm') return 1 + confirmationLines(scene, focus).length;
  const field = ['form', 'grant-form', 'goal-form', 'palette', 'handoff'].includes(focus.type)
    ? null
    : fieldOf(scene);
  if (!field) return 0;
  const most = Math.max(1, Math.floor(scene.size.rows / 3));
  return 1 + showEditor(field.editor, field.width, most, field.secret).lines.length;
}

function menuRows(scene: Scene): number {
  const offers = menuOf(scene)?.offers.length;
  return offers ? Math.min(1 + Math.min(offers, MENU_OFFERS), Math.ceil(scene.size.rows / 3)) : 0;
}

function barRows(scene: Scene, left: number): number {
  const request = barRequest(scene);
  if (!request) return 0;
  if (scene.purpose.type === 'answer') return left;
  const { focus } = scene.view;
  const { rows, columns } = scene.size;
  const whole = 1 + requestLines(scene, request, inside(columns)).length;
  const explained = whole + whyAskedLines(request, inside(columns)).length;
  if (focus.type !== 'approval') {
    if (rows < STRIP_ROWS) return Math.min(explained, left);
    return whole <= rows / 4 ? Math.min(explained, Math.floor(rows / 2)) : Math.floor(rows / 5);
  }
  if (focus.scroll !== null) return left;
  return Math.min(explained, rows >= ROOMY_ROWS ? left - PANES_KEEP_ROWS : left);
}

function paneWidths(scene: Scene): Pick<Layout, 'listWidth' | 'paneWidth'> {
  const { view } = scene;
  const { columns, rows } = scene.size;
  if (watchesOne(scene)) return { listWidth: 0, paneWidth: columns };
  if (columns >= TWO_PANES_COLUMNS && rows >= STRIP_ROWS && !scene.spoken) {
    const listWidth = Math.min(46, Math.max(32, Math.round(columns * 0.34)));
    return { listWidth, paneWidth: columns - listWidth - 1 };
  }
  const focus = view.focus.type === 'approval' ? view.focus.from : view.focus;
  const showsList = focus.type === 'filter' || (view.pane === 'list' && focus.type !== 'composer');
  return showsList ? { listWidth: columns, paneWidth: 0 } : { listWidth: 0, paneWidth: columns };
}

/** A blank row between parts, where the window can spare one. */
export function gapOf(scene: Scene): Line[] {
  return layoutOf(scene).body >= 16 ? [[]] : [];
}
