/** The scripted stream. Each word ends in its number, so a screen tells how far it has got. */
import type { Scene } from '../../src/demo/model/script.ts';

const WORDS_PER_SECOND = 100;
const PARAGRAPH_WORDS = 60;
const STEMS = ['the', 'token', 'ends', 'before', 'a', 'redirect', 'so', 'we', 'fix', 'clock', 'skew'];

export interface Stream {
  scene: Scene;
  /** Resolves when the model starts to send. */
  begun: Promise<void>;
  lastWord: string;
  /** The number of the newest word on a screen, or 0. */
  newestOn(screen: string): number;
  /** How long ago the model sent the first word that the screen lacks. */
  lagMs(screen: string): number;
}

/** `mark` is a capital letter that no earlier stream on the same screen has had. */
export function scriptStream(mark: string, seconds: number): Stream {
  const count = seconds * WORDS_PER_SECOND;
  const word = (number: number) => `${STEMS[number % STEMS.length]}${mark}${number}`;
  const gap = (number: number) => (number % PARAGRAPH_WORDS === 0 ? '\n\n' : ' ');
  const say = Array.from({ length: count }, (_, index) => word(index + 1) + gap(index + 1));
  const numbers = new RegExp(`(?<=[a-z]${mark})\\d+`, 'g');
  const newestOn = (screen: string) => Math.max(0, ...(screen.match(numbers) ?? []).map(Number));

  let begunAt = 0;
  let begin = () => {};
  const begun = new Promise<void>((resolve) => {
    begin = resolve;
  });
  function play() {
    begunAt = performance.now();
    begin();
    return [{ say, wordsPerSecond: WORDS_PER_SECOND }];
  }

  return {
    scene: [play],
    begun,
    lastWord: word(count),
    newestOn,
    lagMs: (screen) =>
      Math.max(0, performance.now() - begunAt - (newestOn(screen) * 1000) / WORDS_PER_SECOND),
  };
}
