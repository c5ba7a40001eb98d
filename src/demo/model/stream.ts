import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

export function sendEvent(response: ServerResponse, type: string, fields: object): void {
  response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
}

/** For the APIs whose events have no names. */
export function sendData(response: ServerResponse, data: object): void {
  response.write(`data: ${JSON.stringify(data)}\n\n`);
}

/** Yields a text word by word at a steady pace, until it ends or the caller hangs up. */
export async function* pace(
  response: ServerResponse,
  text: string | string[],
  wordsPerSecond = Number.POSITIVE_INFINITY,
): AsyncGenerator<string> {
  const words = typeof text === 'string' ? text.split(/(?<=\s)(?=\S)/) : text;
  const start = performance.now();
  for (const [index, word] of words.entries()) {
    const early = start + (index * 1000) / wordsPerSecond - performance.now();
    if (early > 0) await sleep(early);
    if (response.destroyed) return;
    yield word;
  }
}

/** A rough count, enough to make the context fill as a conversation grows. */
export function countTokens(text: string): number {
  return Math.ceil(text.length / 4);
}
