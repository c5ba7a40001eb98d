import { type Decoded, Decoder } from './decoder.ts';
import type { Input } from './input.ts';
import { layoutsOf } from './layouts.ts';
import type { Reply } from './sequences.ts';

interface Listeners {
  onInputs(inputs: Input[]): void;
  onReply(reply: Reply): void;
}

/** Reads standard input in raw mode, through the decoder, until the result is called. */
export function readKeyboard({ onInputs, onReply }: Listeners): () => void {
  const { stdin } = process;
  const decoder = new Decoder(layoutsOf(process.env));
  let timer: NodeJS.Timeout | undefined;
  let isReading = true;

  function deliver(decoded: Decoded[]): void {
    clearTimeout(timer);
    const { deadline } = decoder;
    // After a busy spell timers run before reads, so bytes that came in time get their turn first.
    if (deadline !== null) timer = setTimeout(() => setImmediate(expire), deadline - Date.now());
    const inputs: Input[] = [];
    for (const event of decoded) {
      if (event.type === 'reply') onReply(event);
      else inputs.push(event);
    }
    if (inputs.length > 0) onInputs(inputs);
  }

  function expire(): void {
    if (isReading) deliver(decoder.expire(Date.now()));
  }

  function read(bytes: Buffer): void {
    deliver(decoder.feed(bytes, Date.now()));
  }

  stdin.setRawMode(true);
  stdin.on('data', read).resume();
  return () => {
    isReading = false;
    clearTimeout(timer);
    stdin.off('data', read).pause();
    stdin.setRawMode(false);
  };
}
