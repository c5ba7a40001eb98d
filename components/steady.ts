import { isDeepStrictEqual } from 'node:util';
import { memo, type ReactNode } from 'react';
import type { Scene } from '../src/dashboard/scene.ts';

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
    before.source.transcripts[0]?.items[0] === after.source.transcripts[0]?.items[0] &&
    before.source.transcripts[0]?.items.length === after.source.transcripts[0]?.items.length &&
    before.size.columns === after.size.columns &&
    before.size.rows === after.size.rows &&
    Math.floor(before.now / MINUTE) === Math.floor(after.now / MINUTE)
  );
}
