import { type Cover, describeCover, type Grant, prefixesIn } from '../../model/grant.ts';

/** Not yet cleaned. The mark of a prefix is spelled out, since an ASCII terminal would show it as an escape. */
export function coverText(cover: Cover): string {
  return cover.type === 'prefix'
    ? `run ${prefixesIn(cover.command).join(' ... and ')} ...`
    : describeCover(cover);
}

/** Not yet cleaned. */
export function describeGrant({ deny, cover }: Grant): string {
  return `${deny ? 'deny' : 'allow'}: ${coverText(cover)}`;
}
