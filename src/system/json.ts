/** Undefined for anything but JSON. */
export function parseJson(text: string | null): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}

/** For a strict parser, which drops a whole message that holds half a surrogate pair. */
export function wellFormedJson(message: object): string {
  return JSON.stringify(message, (_, value: unknown) =>
    typeof value === 'string' ? Buffer.from(value).toString() : value,
  );
}
