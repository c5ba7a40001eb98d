import { isDeepStrictEqual } from 'node:util';
import { memo, type ReactNode } from 'react';
import type { Scene } from '../src/dashboard/core/scene.ts';
import type { Transcript } from '../src/model/transcript.ts';

interface Props {
  scene: Scene;
}

const MINUTE = 60_000;

/** For a part that does not show the transcript's text. It sits out the frames that only a stream caused. */
export function steady(Component: (props: Props) => ReactNode) {
  return memo(Component, differsOnlyByStream);
}

function differsOnlyByStream({ scene: before }: Props, { scene: after }: Props): boolean {
  return (
    before.view === after.view &&
    before.source.overview === after.source.overview &&
    before.source.reach === after.source.reach &&
    isDeepStrictEqual(before.source.hosts, after.source.hosts) &&
    haveSameItems(before.source.transcripts, after.source.transcripts) &&
    before.size.columns === after.size.columns &&
    before.size.rows === after.size.rows &&
    Math.floor(before.now / MINUTE) === Math.floor(after.now / MINUTE)
  );
}

function haveSameItems(before: Transcript[], after: Transcript[]): boolean {
  const isSame = ({ items }: Transcript, index: number) =>
    items[0] === after[index]?.items[0] && items.length === after[index]?.items.length;
  return before.length === after.length && before.every(isSame);
}
