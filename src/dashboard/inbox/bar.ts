/** How much of the request the approval bar shows. The view draws this, and decisions depend on it. */

import type { RequestGroup } from '../../model/identical-requests.ts';
import type { Request } from '../../model/request.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { type ActionResult, type Handler, withFocus } from '../core/action.ts';
import { inside, ROOMY_ROWS, STRIP_ROWS } from '../core/layout.ts';
import { keyOf } from '../core/lookup.ts';
import { layoutOf, perScene, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { READABLE_WIDTH } from '../widgets/confirmation.ts';
import { theme } from '../widgets/theme.ts';
import { barGroup } from './groups.ts';
import { requestKey } from './inbox.ts';
import { noOfferLines, offerLines, offerRows } from './offer.ts';
import { replyTo } from './reply.ts';
import { adviceLines, requestLines } from './request-lines.ts';

/** What a focused request leaves to the panes in a roomy window, until it is expanded. */
const PANES_KEEP_ROWS = 4;

export interface Bar {
  group: RequestGroup;
  /** The first of the group, which stands for all. */
  request: Request;
  lines: Line[];
  /** Lines out of sight. */
  above: number;
  below: number;
  /** Lines past the request's end that can be scrolled to. They need not be read. */
  beyond: number;
  /** Whether a row is spared to say so. If not, the title does. */
  marksClipping: boolean;
  readable: boolean;
  /** Whether all of the standing grant that is on offer is in sight. */
  showsOffer: boolean;
}

export const barOf = perScene((scene): Bar | null => {
  const group = barGroup(scene);
  const { bar, barShows } = layoutOf(scene);
  if (!group || bar === 0 || barShows !== 'request') return null;
  const [request] = group;
  const { focus } = scene.view;
  const width = inside(scene.size.columns);
  const all = requestLines(scene, group, width);
  const room = bar - 1;
  const marksClipping = all.length > room && room >= 3;
  const height = marksClipping ? room - 1 : room;
  const scroll = focus.type === 'approval' ? focus.scroll : null;
  // The offer and the advice can change at any time. They get only spare rows, so that `y` never depends on them.
  const offer = offerLines(scene, width);
  const extra = [...offer, ...adviceLines(scene, group, width), ...noOfferLines(scene, width)];
  const mayScrollOn = all.length > height || scroll !== null;
  // The request's last line stays in sight.
  const most = Math.max(
    0,
    all.length - height + (mayScrollOn ? Math.max(0, Math.min(extra.length, height - 1)) : 0),
  );
  const above = Math.min(scroll ?? 0, most);
  const lines = [...all.slice(above, above + height), ...extra].slice(0, height);
  const below = Math.max(0, all.length - above - height);
  const readable = width >= READABLE_WIDTH && height > 0;
  const showsOffer = offer.length > 0 && all.length + offer.length <= above + height;
  // A part of the offer could pass for all of it.
  const isOfferCut = !showsOffer && all.length < above + height && offer.length > 0;
  const shown = isOfferCut ? [...lines.slice(0, -1), offerCutLine(scene)] : lines;
  return {
    group,
    request,
    lines: shown,
    above,
    below,
    beyond: most - above - below,
    marksClipping,
    readable,
    showsOffer,
  };
});

function offerCutLine(scene: Scene): Line {
  const key = keyOf(scene, 'approval.always');
  return [
    span('↓ ', theme.attention),
    span(key, theme.person),
    span(' shows all that it would cover', theme.quiet),
  ];
}

/** Names what can be read in the bar. Another request in it, another question, or the end coming into sight changes it. */
export function requestShown(scene: Scene): string | null {
  const bar = barOf(scene);
  if (!bar?.readable) return null;
  const question = replyTo(scene.view, bar.request).answers.length;
  return `${bar.group.map(requestKey).join(' ')} ${question} ${bar.below === 0 ? 'end' : 'part'}`;
}

/** What the keys of the bar know of it. */
export interface AtBar {
  scene: Scene;
  focus: FocusOn<'approval'>;
  bar: Bar;
  request: Request;
  key: string;
}

export function atBar(run: (at: AtBar) => ActionResult): Handler {
  return withFocus('approval', (scene, focus, key) => {
    const bar = barOf(scene);
    return bar?.readable
      ? run({ scene, focus, bar, request: bar.request, key })
      : 'Enlarge the window to read it.';
  });
}

export function isClipped(scene: Scene): boolean {
  return (barOf(scene)?.below ?? 0) > 0;
}

export function barRows(scene: Scene, left: number): number {
  const group = barGroup(scene);
  if (!group) return 0;
  if (scene.purpose.type === 'answer') return left;
  const { focus } = scene.view;
  const { rows, columns } = scene.size;
  const whole = 1 + requestLines(scene, group, inside(columns)).length;
  const explained =
    whole + offerRows(scene, inside(columns)) + adviceLines(scene, group, inside(columns)).length;
  if (focus.type !== 'approval') {
    if (rows < STRIP_ROWS) return Math.min(explained, left);
    return whole <= rows / 4 ? Math.min(explained, Math.floor(rows / 2)) : Math.floor(rows / 5);
  }
  if (focus.scroll !== null) return left;
  return Math.min(explained, rows >= ROOMY_ROWS ? left - PANES_KEEP_ROWS : left);
}
