import { GUARDED_NAMES } from '../../../model/settings-names.ts';
import { isInside } from '../../../system/real-path.ts';

const GUARDED_NAME = new RegExp(`(^|/)(${GUARDED_NAMES.join('|').replaceAll('.', '\\.')})(/|$)`, 'i');

/**
 * Whether only a person may approve an edit there. Ask about a path both as written and with links resolved. Names above
 * `root` do not count, as a project may itself lie inside such a folder.
 */
export function isGuarded(path: string, root: string, guardedPlaces: string[]): boolean {
  const isInPlace = guardedPlaces.some(
    (place) => path === place || (isInside(path, place) && !isInside(root, place)),
  );
  return isInPlace || GUARDED_NAME.test(isInside(path, root) ? path.slice(root.length) : path);
}
