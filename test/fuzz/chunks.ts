import fc from 'fast-check';

/** The lengths of the pieces in which a link delivers bytes. */
export const cuts = fc.array(fc.nat(12), { maxLength: 60, size: 'max' });

/** What is left after the last length comes as one piece. */
export function cut(bytes: Buffer, lengths: number[]): Buffer[] {
  let rest = bytes;
  const pieces = lengths.map((length) => {
    const piece = rest.subarray(0, length);
    rest = rest.subarray(length);
    return piece;
  });
  return [...pieces, rest];
}
