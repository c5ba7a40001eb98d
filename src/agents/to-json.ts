/** For showing a value of an agent's whose shape Reeve does not know. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, null, 2) ?? '';
}
