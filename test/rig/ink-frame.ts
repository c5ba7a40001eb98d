import { renderToString } from 'ink';
import type { ReactElement } from 'react';
import Output from '../../node_modules/ink/build/output.js';

const MOST_LINES = 1000;

// Ink forgets between frames how it has parsed each line, and parsing them again is half of a dashboard test's time.
const { get } = Output.prototype;
let caches: { styledChars: Map<string, unknown> } | undefined;
Output.prototype.get = function () {
  if (!caches || caches.styledChars.size > MOST_LINES) caches = this.caches;
  this.caches = caches;
  return get.call(this);
};

/** What stock Ink draws, with its styles. */
export const inkFrame = (tree: ReactElement) => renderToString(tree, { columns: 100 });
