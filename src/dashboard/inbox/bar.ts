/** How much of the request the approval bar shows. The view draws this, and decisions depend on it. */
import type { Request } from '../../model/request.ts';
import type { Line } from '../../terminal/styled.ts';
import { inside, layoutOf } from '../layout.ts';
import { perScene, type Scene } from '../scene.ts';
import { barRequest, requestKey } from './inbox.ts';
import { replyTo } from './reply.ts';
import { READABLE_WIDTH, requestLines, whyAskedLines } from './request-lines.ts';

export interface Bar {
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
}

export const barOf = perScene((scene): Bar | null => {
  const request = barRequest(scene);
  const { bar } = layoutOf(scene);
  if (!request || bar === 0) return null;
  const { focus } = scene.view;
  const width = inside(scene.size.columns);
  const all = requestLines(scene, request, width);
  const room = bar - 1;
  const marksClipping = all.length > room && room >= 3;
  const height = marksClipping ? room - 1 : room;
  const scroll = focus.type === 'approval' ? (focus.scroll ?? 0) : 0;
  // Why the person was asked can change at any time. It gets only spare rows, so that no decision depends on it.
  const why = whyAskedLines(request, width);
  const overhang = all.length > height ? Math.max(0, Math.min(why.length, height - 1)) : 0;
  const most = Math.max(0, all.length - height) + overhang;
  const above = Math.min(scroll, most);
  const lines = [...all.slice(above, above + height), ...why].slice(0, height);
  const below = Math.max(0, all.length - above - height);
  const readable = width >= READABLE_WIDTH && height > 0;
  return { request, lines, above, below, beyond: most - above - below, marksClipping, readable };
});

/** Names what can be read in the bar. Another request, another question, or the end coming into sight changes it. */
export function requestShown(scene: Scene): string | null {
  const bar = barOf(scene);
  if (!bar?.readable) return null;
  const question = replyTo(scene.view, bar.request).answers.length;
  return `${requestKey(bar.request)} ${question} ${bar.below === 0 ? 'end' : 'part'}`;
}
