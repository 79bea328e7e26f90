/** For a sealed value that a list can do without: one damaged row must cost no other. */
export function unlessDamaged<Value>(open: () => Value): Value | undefined {
  try {
    return open();
  } catch {
    return undefined;
  }
}
