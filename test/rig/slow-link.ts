export interface LinkSpeed {
  bitsPerSecond: number;
  /** In each direction. */
  delayMs: number;
}

const PACKET_BYTES = 512;

/** One direction of a slow link. Like sshd, it accepts whatever it is given, and queues it. */
export function slowLink({ bitsPerSecond, delayMs }: LinkSpeed, deliver: (text: string) => void) {
  const decoder = new TextDecoder();
  const underWay: Buffer[] = [];
  let freeAt = 0;

  // Timers of different lengths may fire out of order, so each takes the oldest packet.
  const arrive = () => deliver(decoder.decode(underWay.shift(), { stream: true }));

  return (text: string): void => {
    const bytes = Buffer.from(text);
    const now = performance.now();
    for (let start = 0; start < bytes.length; start += PACKET_BYTES) {
      const packet = bytes.subarray(start, start + PACKET_BYTES);
      freeAt = Math.max(freeAt, now) + (packet.length * 8000) / bitsPerSecond;
      underWay.push(packet);
      setTimeout(arrive, freeAt + delayMs - now).unref();
    }
  };
}
